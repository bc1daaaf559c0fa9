#include "experiment/design/design_summary.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "core/study/resolved_screen.h"
#include "experiment/design/list_assignment.h"
#include "experiment/design/trial_order.h"

namespace gazewright::experiment {
namespace {

constexpr double kTypicalResponseMs = 2000;  // On a screen without a timeout.
constexpr double kTypicalGazeLatencyMs = 400;
constexpr double kTrialOverheadMs = 1100;  // The drift check, and the blank after the trial.
constexpr double kInstructionsMs = 10'000;
constexpr double kBreakMs = 30'000;
constexpr int kValidationTargetCount = 5;

void addScreenDuration(DurationEstimate& estimate, const ResolvedScreen& screen) {
  double typical_ms = screen.duration_ms.value_or(kTypicalResponseMs);
  if (screen.until_gaze) {
    typical_ms = std::min(typical_ms, kTypicalGazeLatencyMs + screen.until_gaze->hold_ms);
  } else if (screen.response != ScreenResponse::None && screen.duration_ms && screen.correct != kNoResponse) {
    typical_ms /= 3;
  }
  estimate.typical_ms += typical_ms;
  estimate.max_ms += screen.duration_ms.value_or(typical_ms);
}

DurationEstimate estimateTrialDuration(std::span<const ScreenSpec> screens, const Trial& trial) {
  DurationEstimate estimate{1, kTrialOverheadMs, kTrialOverheadMs};
  for (std::size_t index = 0; index < screens.size(); ++index) {
    try {
      if (const ResolvedScreen screen = resolveScreen(screens, index, trial); screen.is_shown)
        addScreenDuration(estimate, screen);
    } catch (const DesignError&) {
      continue;  // `findDesignProblems` reports it.
    }
  }
  return estimate;
}

double estimateSessionOverheadMs(const ProtocolSettings& protocol, std::size_t main_trial_count) {
  const double validation_ms = kInstructionsMs + kValidationTargetCount * protocol.target_ms;
  const double calibration_ms =
      validation_ms + protocol.calibration_points * protocol.target_ms + protocol.head_movement_ms;
  double overhead_ms = calibration_ms + kInstructionsMs + validation_ms;
  for (const BlockSpec& block : protocol.blocks) {
    overhead_ms += (block.instructions.empty() ? 0 : kInstructionsMs) + (block.break_before ? kBreakMs : 0) +
                   (block.recalibrate ? calibration_ms : 0);
  }
  const std::size_t break_count =
      protocol.break_every > 0 && main_trial_count > 0 ? (main_trial_count - 1) / protocol.break_every : 0;
  return overhead_ms + static_cast<double>(break_count) * kBreakMs;
}

// Returns the distinct cells of `column` among the trials that are not practice, in natural order.
std::vector<std::string> collectColumnLevels(std::span<const Trial> trials, std::string_view column) {
  std::set<std::string> distinct_cells;
  for (const Trial& trial : trials) {
    if (!trial.practice) distinct_cells.insert(trial.findCell(column).value_or(""));
  }
  std::vector<std::string> levels(std::from_range, distinct_cells);
  std::ranges::stable_sort(levels, isNaturalLess);
  return levels;
}

}  // namespace

DurationEstimate estimateDuration(const ProtocolSettings& protocol, std::span<const Trial> trials) {
  if (trials.empty()) return {};
  const std::vector<ScreenSpec> screens = protocol.getScreens();
  // A screen that is invalid in itself would throw for every trial.
  std::vector<ScreenSpec> valid_screens;
  for (std::size_t index = 0; index < screens.size(); ++index) {
    if (!findScreenProblem(screens, index)) valid_screens.push_back(screens[index]);
  }
  const auto estimate_trial = [&](const Trial& trial) { return estimateTrialDuration(valid_screens, trial); };
  const std::vector trial_estimates(std::from_range, trials | std::views::transform(estimate_trial));
  std::vector<std::string> lists = collectListNames(protocol, trials);
  if (lists.empty()) lists.emplace_back();
  DurationEstimate longest;
  for (const std::string& list : lists) {
    DurationEstimate session;
    std::size_t main_trial_count = 0;
    for (const auto& [trial, estimate] : std::views::zip(trials, trial_estimates)) {
      if (!isInList(trial, list)) continue;
      const int count = trial.practice ? 1 : protocol.repetitions;
      main_trial_count += trial.practice ? 0 : count;
      session.trial_count += count;
      session.typical_ms += count * estimate.typical_ms;
      session.max_ms += count * estimate.max_ms;
    }
    const double overhead_ms = estimateSessionOverheadMs(protocol, main_trial_count);
    session.typical_ms += overhead_ms;
    session.max_ms += overhead_ms;
    if (session.max_ms > longest.max_ms) longest = session;
  }
  return longest;
}

std::vector<std::string> suggestFactorColumns(const ProtocolSettings& protocol, std::span<const Trial> trials) {
  constexpr std::size_t kMaxLevelCount = 12;
  const std::vector<ScreenSpec> screens = protocol.getScreens();
  std::vector<std::string> excluded_columns = listImageColumns(screens);
  excluded_columns.emplace_back(kTargetColumn);
  for (const ScreenSpec& screen : screens) {
    for (const SpecValue& value : screen.keys) excluded_columns.append_range(listReferencedColumns(value));
    for (const SpecValue* value : {&screen.correct, &screen.target, &screen.yes_key})
      excluded_columns.append_range(listReferencedColumns(*value));
  }
  std::erase(excluded_columns, "change");
  std::vector<std::string> columns{"change"};
  for (const Trial& trial : trials) appendVariableNames(columns, trial.variables);
  const std::size_t trial_count = std::ranges::count(trials, false, &Trial::practice);
  std::erase_if(columns, [&](const std::string& column) {
    if (std::ranges::contains(excluded_columns, toLowerCase(column), toLowerCase)) return true;
    const std::size_t level_count = collectColumnLevels(trials, column).size();
    return level_count < 2 || level_count > kMaxLevelCount || level_count == trial_count;
  });
  std::ranges::stable_partition(columns, [](const std::string& column) { return toLowerCase(column) == kListColumn; });
  return columns;
}

std::vector<DesignCell> countTrialsPerCell(const ProtocolSettings& protocol, std::span<const Trial> trials,
                                           std::span<const std::string> columns) {
  constexpr std::size_t kMaxCombinationCount = 1000;
  const std::vector<std::string> lists = collectListNames(protocol, trials);
  const std::size_t list_index =
      lists.empty() ? columns.size() : std::ranges::find(columns, kListColumn, toLowerCase) - columns.begin();
  std::map<std::vector<std::string>, std::size_t> counts;
  for (const Trial& trial : trials) {
    if (trial.practice) continue;
    std::vector levels(std::from_range, columns | std::views::transform([&](const std::string& column) {
                                          return trial.findCell(column).value_or("");
                                        }));
    if (list_index == columns.size() || !levels[list_index].empty()) {
      counts[levels] += protocol.repetitions;
      continue;
    }
    for (const std::string& list : lists) {
      levels[list_index] = list;
      counts[levels] += protocol.repetitions;
    }
  }
  std::vector<std::vector<std::string>> combinations{{}};
  for (std::size_t index = 0; index < columns.size() && !combinations.empty(); ++index) {
    const std::vector<std::string> levels = index == list_index ? lists : collectColumnLevels(trials, columns[index]);
    std::vector<std::vector<std::string>> extended;
    if (combinations.size() * levels.size() <= kMaxCombinationCount) {
      for (const auto& [combination, level] : std::views::cartesian_product(combinations, levels))
        extended.emplace_back(combination).push_back(level);
    }
    combinations = std::move(extended);
  }
  for (const std::vector<std::string>& combination : combinations) counts.try_emplace(combination);
  std::vector<DesignCell> cells;
  cells.reserve(counts.size());
  for (const auto& [levels, count] : counts) cells.push_back({levels, count});
  std::ranges::stable_sort(cells, [](const DesignCell& a, const DesignCell& b) {
    return std::ranges::lexicographical_compare(a.levels, b.levels, isNaturalLess);
  });
  return cells;
}

}  // namespace gazewright::experiment
