#include "analysis/tables/design_description.h"

#include <algorithm>
#include <format>
#include <functional>
#include <optional>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/containers.h"
#include "core/study/resolved_screen.h"

namespace gazewright::analysis {
namespace {

std::string joinWithConjunction(std::vector<std::string> parts, std::string_view conjunction) {
  if (parts.size() < 2) return joinText(parts, "");
  const std::string last = std::move(parts.back());
  parts.pop_back();
  return std::format("{}{}{}", joinText(parts, ", "), conjunction, last);
}

// Describes one ScreenSpec from its instances in the trials that show it.
class ScreenDescriber {
 public:
  ScreenDescriber(const SessionHeader& header, std::size_t screen_index)
      : spec_(&header.settings.protocol.screens[screen_index]) {
    for (const Trial& trial : header.plan) {
      ResolvedScreen screen = resolveScreen(header.settings.protocol.screens, screen_index, trial);
      (screen.is_shown ? is_shown_in_main_trials_ : is_hidden_in_main_trials_) |= !trial.practice;
      if (screen.is_shown) instances_.push_back(std::move(screen));
    }
  }

  // Returns an empty string if no trial shows the screen.
  [[nodiscard]] std::string describeScreen() const {
    if (instances_.empty()) return {};
    const char* scope = !is_shown_in_main_trials_   ? "in practice, "
                        : is_hidden_in_main_trials_ ? "in some trials, "
                                                    : "";
    return scope + describeContent() + describeContingency() + describeEnding();
  }

 private:
  // Returns the distinct values of `get_value`, such as "240", "100 or 200" or "100 to 900".
  [[nodiscard]] std::string formatLevels(
      const std::function<std::optional<double>(const ResolvedScreen&)>& get_value) const {
    constexpr std::size_t kMaxListedCount = 3;
    std::set<double> levels;
    for (const ResolvedScreen& screen : instances_) {
      if (const auto value = get_value(screen)) levels.insert(*value);
    }
    if (levels.size() > kMaxListedCount) return formatValue(*levels.begin()) + " to " + formatValue(*levels.rbegin());
    const auto format_level = [](double level) { return formatValue(level); };
    return joinWithConjunction({std::from_range, levels | std::views::transform(format_level)}, " or ");
  }

  template <typename Feature>
  [[nodiscard]] std::string formatFeatureLevels(std::optional<Feature> ResolvedScreen::* feature,
                                                double Feature::* member) const {
    return formatLevels([&](const ResolvedScreen& screen) {
      return (screen.*feature).transform([&](const Feature& value) { return value.*member; });
    });
  }

  [[nodiscard]] bool hasAny(const auto& predicate) const { return std::ranges::any_of(instances_, predicate); }

  [[nodiscard]] std::string describeSequence() const {
    constexpr std::size_t kMaxListedCount = 8;
    const std::size_t count = spec_->images.size();
    std::vector<std::string> durations;
    std::vector<std::string> elements;
    for (std::size_t index = 0; index < count; ++index) {
      const std::string duration =
          formatLevels([&](const ResolvedScreen& screen) { return screen.sequence[index].duration_ms; });
      appendIfAbsent(durations, duration);
      elements.push_back(std::format("{} {} ms", spec_->images[index].empty() ? "blank" : "image", duration));
    }
    if (count <= kMaxListedCount) return std::format("a repeating sequence ({})", joinText(elements, ", "));
    return std::format("a repeating sequence of {} displays ({} ms each)", count,
                       joinWithConjunction(durations, " or "));
  }

  [[nodiscard]] std::string describeContent() const {
    std::vector<std::string> parts;
    if (!spec_->image.empty()) parts.emplace_back("an image");
    if (!spec_->images.empty()) parts.push_back(describeSequence());
    if (hasAny(&ResolvedScreen::has_cross)) parts.emplace_back("a fixation cross");
    if (!spec_->text.empty()) parts.emplace_back(spec_->rating.empty() ? "a text" : "a question");
    if (!spec_->rating.empty()) {
      parts.push_back(std::format("a rating scale of {} points", formatLevels([](const ResolvedScreen& screen) {
                                    return screen.rating_point_count;
                                  })));
    }
    if (!spec_->feedback.empty()) parts.emplace_back("feedback");
    return parts.empty() ? "a blank" : joinWithConjunction(parts, " with ");
  }

  [[nodiscard]] std::string describeContingency() const {
    if (const auto radius = formatFeatureLevels(&ResolvedScreen::aperture, &GazeAperture::radius_deg); !radius.empty())
      return std::format(" with a gaze-contingent {} (radius {}°)", spec_->moving_window ? "window" : "mask", radius);
    const std::string velocity = formatFeatureLevels(&ResolvedScreen::saccade_change, &SaccadeChange::velocity_deg_s);
    return velocity.empty() ? "" : std::format(" that changed during a saccade (over {}°/s)", velocity);
  }

  [[nodiscard]] std::string describeEnding() const {
    std::vector<std::string> conditions;
    if (spec_->until_gaze) {
      const std::string region =
          spec_->until_gaze->aoi.empty()
              ? std::format("within {}° of the centre",
                            formatFeatureLevels(&ResolvedScreen::until_gaze, &GazeWait::radius_deg))
              : "on an AOI";
      conditions.push_back(std::format("gaze had stayed {} for {} ms", region,
                                       formatFeatureLevels(&ResolvedScreen::until_gaze, &GazeWait::hold_ms)));
    }
    std::set<ScreenResponse> kinds;
    std::set<std::string> keys;
    for (const ResolvedScreen& screen : instances_) {
      kinds.insert(screen.response);
      keys.insert_range(screen.keys);
    }
    if (kinds.contains(ScreenResponse::Keys))
      conditions.push_back(std::format("a key press ({})", joinWithConjunction({std::from_range, keys}, " or ")));
    if (kinds.contains(ScreenResponse::Press)) conditions.emplace_back("a mouse press");
    if (kinds.contains(ScreenResponse::Click)) conditions.emplace_back("a click");
    if (kinds.contains(ScreenResponse::Rating)) conditions.emplace_back("the response");
    const std::string duration = formatLevels(&ResolvedScreen::duration_ms);
    if (conditions.empty()) return std::format(" for {} ms", duration);
    return " until " + joinText(conditions, " or ") +
           (duration.empty() ? "" : std::format(", for at most {} ms", duration));
  }

  const ScreenSpec* spec_;
  std::vector<ResolvedScreen> instances_;
  bool is_shown_in_main_trials_ = false;
  bool is_hidden_in_main_trials_ = false;
};

}  // namespace

std::string describeTrialScreens(const SessionHeader& header) {
  const ProtocolSettings& protocol = header.settings.protocol;
  if (protocol.task == Task::FreeViewing) return std::format("one image for {:g} s", protocol.memorize_ms / 1000);
  if (protocol.task == Task::ChangeDetection) {
    return std::format("scene A for {:g} s, a distractor for {:g} s, and scene B until a press or for {:g} s",
                       protocol.memorize_ms / 1000, protocol.distractor_ms / 1000, protocol.search_ms / 1000);
  }
  std::vector<std::string> descriptions;
  descriptions.reserve(protocol.screens.size());
  try {
    for (std::size_t index = 0; index < protocol.screens.size(); ++index)
      descriptions.push_back(ScreenDescriber(header, index).describeScreen());
  } catch (const DesignError&) {
    return formatCount(protocol.screens.size(), "screen");  // The header of an imported session may be incomplete.
  }
  std::erase(descriptions, "");
  return joinText(descriptions, "; then ");
}

std::string describeTrialOrder(const SessionHeader& header) {
  const ProtocolSettings& protocol = header.settings.protocol;
  const std::size_t practice_count = std::ranges::count_if(header.plan, &Trial::practice);
  std::set<std::string> block_names;
  std::set<bool> shuffle_states;
  for (const Trial& trial : header.plan) {
    if (trial.practice) continue;
    block_names.insert(protocol.getBlockName(trial));
    const BlockSpec* block = protocol.findBlock(trial);
    shuffle_states.insert(block ? block->shuffle.value_or(protocol.shuffle) : protocol.shuffle);
  }
  std::string text = practice_count > 0 ? formatCount(practice_count, "practice trial") + " and " : "";
  text += formatCount(header.plan.size() - practice_count, "trial");
  if (protocol.repetitions > 1) text += std::format(" ({} repetitions of each)", protocol.repetitions);
  if (block_names.size() > 1)
    text += std::format(" in {} blocks of {} order", block_names.size(), protocol.shuffle_blocks ? "random" : "fixed");
  if (!shuffle_states.contains(true)) {
    text += ", in a fixed order";
  } else {
    text +=
        shuffle_states.contains(false) ? ", shuffled for each subject in some blocks" : ", shuffled for each subject";
    if (protocol.max_run_length > 0)
      text +=
          std::format(" with at most {} in a row of one value of {}", protocol.max_run_length, protocol.max_run_column);
  }
  if (protocol.break_every > 0) text += ", with a break after every " + formatCount(protocol.break_every, "trial");
  if (const std::size_t count = std::ranges::count_if(protocol.blocks, &BlockSpec::recalibrate); count > 0)
    text += ", and a new calibration before " + formatCount(count, "block");
  return text;
}

}  // namespace gazewright::analysis
