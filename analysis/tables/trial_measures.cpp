#include "analysis/tables/trial_measures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <format>
#include <functional>
#include <map>
#include <ranges>
#include <utility>

#include "analysis/tables/aoi_columns.h"
#include "analysis/tables/table_format.h"
#include "analysis/tables/tables.h"
#include "core/base/csv_reader.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

using ViewingMeasure = std::function<std::optional<double>(const SelectedViewing&)>;

struct ScanpathMeasure {
  Column column;
  ViewingMeasure measure;
};

std::optional<double> computeMeanFixationDurationMs(const SelectedViewing& viewing) {
  RunningStatistics durations_ms;
  for (const Fixation& fixation : viewing.getScanpath().fixations) {
    if (!fixation.is_truncated) durations_ms.add(fixation.duration_ms);
  }
  return durations_ms.getMean();
}

std::optional<double> computeMeanAmplitudeDeg(const SelectedViewing& viewing) {
  RunningStatistics amplitudes_deg;
  for (const double amplitude_deg :
       computeSaccadeAmplitudesDeg(viewing.getScanpath(), viewing.image->stimulus->size_px))
    amplitudes_deg.add(amplitude_deg);
  return amplitudes_deg.getMean();
}

std::vector<ScanpathMeasure> listScanpathMeasures() {
  return {
      {{"fixation_count", "The number of fixations of the scanpath"},
       [](const SelectedViewing& viewing) { return static_cast<double>(viewing.getScanpath().fixations.size()); }},
      {{"fixation_duration", kMilliseconds, "The mean over the scanpath's fixations that were not cut off"},
       computeMeanFixationDurationMs},
      {{"saccade_amplitude", kDegrees, "The mean over the scanpath's saccades on the image"}, computeMeanAmplitudeDeg}};
}

std::vector<AoiMeasureColumn> listAoiColumns() {
  std::vector aoi_columns(std::from_range, getGeneralAoiColumns());
  aoi_columns.append_range(getReadingAoiColumns());
  return aoi_columns;
}

// A variable such as "1.10" is text in a table, so that it prints unchanged.
std::optional<double> parseCellNumber(const Cell& cell) {
  const auto* text = std::get_if<std::string>(&cell.value);
  const auto number = text ? parseNumber(*text) : getCellNumber(cell);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

// The rows of the table `trials` for the included viewings.
class TrialRows {
 public:
  explicit TrialRows(const Analysis& analysis) {
    kTrialTable.writeUnsplit(analysis, table_);
    // Two imports of one subject can have equal keys. Their rows are in the order of the sessions.
    std::map<RowKey, std::deque<std::size_t>> row_indices;
    for (std::size_t index = 0; index < table_.rows.size(); ++index) {
      const auto get_text = [&](std::string_view name) { return formatCell(table_.getCell(table_.rows[index], name)); };
      if (get_text("excluded").empty()) included_row_indices_.push_back(index);
      row_indices[{get_text("subject"), get_text("sitting"), get_text("position"), get_text("display")}].push_back(
          index);
    }
    const Selection& selection = analysis.getSelection();
    for (const Session* session : selection.sessions) {
      const SessionHeader& header = session->record.header;
      for (const Viewing& viewing : session->viewings) {
        if (!selection.includesViewing(*session, viewing)) continue;
        auto& indices =
            row_indices.at({formatCell(header.subject), formatCell(header.sitting), formatCell(viewing.trial_index + 1),
                            formatCell(getDisplayNumber(*session, viewing))});
        if (!viewing.exclusion) row_index_by_viewing_[&viewing] = indices.front();
        indices.pop_front();
      }
    }
  }

  [[nodiscard]] const std::vector<Column>& getColumns() const { return table_.columns; }
  [[nodiscard]] const Cell& getCell(const Viewing& viewing, std::size_t column_index) const {
    return table_.rows[row_index_by_viewing_.at(&viewing)][column_index];
  }

  // Returns whether the column is no identifier, has a number, and has no text other than a missing value.
  [[nodiscard]] bool isMeasure(std::size_t column_index) const {
    static constexpr auto kIdentifiers = std::to_array<std::string_view>(
        {"subject", "sitting", "trial", "position", "display", "image", "changed_object", "practice", "simulated"});
    if (std::ranges::contains(kIdentifiers, table_.columns[column_index].name)) return false;
    bool has_number = false;
    for (const std::size_t row_index : included_row_indices_) {
      const Cell& cell = table_.rows[row_index][column_index];
      if (parseCellNumber(cell)) {
        has_number = true;
      } else if (!isMissingValue(cell)) {
        return false;
      }
    }
    return has_number;
  }

 private:
  using RowKey = std::array<std::string, 4>;

  static bool isMissingValue(const Cell& cell) {
    static constexpr auto kMissingTexts = std::to_array<std::string_view>({"", ".", "na", "n/a", "nan"});
    const auto* text = std::get_if<std::string>(&cell.value);
    return !text || std::ranges::contains(kMissingTexts, toLowerCase(*text));
  }

  Table table_;
  std::vector<std::size_t> included_row_indices_;  // Also of the trials whose analysed screen has no image.
  std::map<const Viewing*, std::size_t> row_index_by_viewing_;
};

// Appends the viewings of `viewings` that have a value to `result`.
TrialMeasure addTrialValues(TrialMeasure result, std::span<const SelectedViewing> viewings,
                            const ViewingMeasure& measure) {
  for (const SelectedViewing& viewing : viewings) {
    if (const auto value = measure(viewing)) result.trials.push_back({viewing, *value});
  }
  if (const std::size_t missing_count = viewings.size() - result.trials.size(); missing_count > 0) {
    result.warnings.push_back(
        std::format("Left out: {} without a value of {}.", formatCount(missing_count, "viewing"), result.column.name));
  }
  return result;
}

// Returns one of each trial's `viewings`: that of the image with the fewest scanpaths, which is the trial's item rather
// than a display that many trials share.
std::vector<SelectedViewing> selectOneViewingPerTrial(std::vector<SelectedViewing> viewings) {
  using TrialKey = std::pair<const Session*, std::size_t>;
  const auto get_trial_key = [](const SelectedViewing& viewing) {
    return TrialKey(&viewing.getSession(), viewing.getViewing().trial_index);
  };
  std::map<TrialKey, SelectedViewing> selected_by_trial;
  for (const SelectedViewing& viewing : viewings) {
    SelectedViewing& selected = selected_by_trial.try_emplace(get_trial_key(viewing), viewing).first->second;
    if (viewing.image->scanpaths.size() < selected.image->scanpaths.size()) selected = viewing;
  }
  std::erase_if(viewings, [&](const SelectedViewing& viewing) {
    return &selected_by_trial.at(get_trial_key(viewing)).getViewing() != &viewing.getViewing();
  });
  return viewings;
}

TrialMeasure computeAoiMeasure(const Analysis& analysis, const AoiMeasureColumn& column, const AoiSelector& aoi) {
  aoi.requireMatch(analysis.getSelection());
  TrialMeasure result{column.column, aoi.formatLabel(), column.is_binary};
  std::vector<SelectedViewing> viewings = analysis.getSelection().listViewings();
  const std::size_t unmatched_count =
      std::erase_if(viewings, [&](const SelectedViewing& viewing) { return aoi.findAoiIndices(viewing).empty(); });
  if (unmatched_count > 0) result.warnings.push_back(aoi.formatUnmatchedWarning(unmatched_count));
  return addTrialValues(std::move(result), viewings, [&](const SelectedViewing& viewing) {
    const CodedPath& coded = analysis.getImages()[viewing.image_index].coded.getSubjectPaths()[viewing.scanpath_index];
    return getCellNumber(column.get_cell(measureAoiGroup(viewing, coded.visits, aoi.findAoiIndices(viewing))));
  });
}

}  // namespace

std::vector<MeasureInfo> listTrialMeasures(const Analysis& analysis) {
  std::vector<MeasureInfo> measures;
  for (const AoiMeasureColumn& aoi_column : listAoiColumns()) measures.push_back({aoi_column.column, true});
  for (const ScanpathMeasure& measure : listScanpathMeasures()) measures.push_back({measure.column});
  const TrialRows rows(analysis);
  for (std::size_t index = 0; index < rows.getColumns().size(); ++index) {
    const Column& column = rows.getColumns()[index];
    const bool is_hidden =
        std::ranges::contains(measures, column.name, [](const MeasureInfo& info) { return info.column.name; });
    if (!is_hidden && rows.isMeasure(index)) measures.push_back({column});
  }
  return measures;
}

TrialMeasure computeTrialMeasure(const Analysis& analysis, std::string_view name,
                                 const std::optional<AoiSelector>& aoi) {
  const auto has_name = [folded_name = foldIdentifier(name)](const Column& column) {
    return foldIdentifier(column.name) == folded_name;
  };
  for (const AoiMeasureColumn& aoi_column : listAoiColumns()) {
    if (has_name(aoi_column.column)) return computeAoiMeasure(analysis, aoi_column, aoi.value_or(AoiSelector()));
  }
  std::vector<SelectedViewing> viewings = analysis.getSelection().listViewings();
  const auto measure_whole_trial = [&](TrialMeasure result, const ViewingMeasure& measure) {
    if (aoi) throw Error("{} is a measure of the whole trial, so it takes no AOI", result.column.name);
    return addTrialValues(std::move(result), viewings, measure);
  };
  for (const ScanpathMeasure& measure : listScanpathMeasures()) {
    if (has_name(measure.column)) return measure_whole_trial({measure.column}, measure.measure);
  }
  const TrialRows rows(analysis);
  const auto column = std::ranges::find_if(rows.getColumns(), has_name);
  const auto column_index = static_cast<std::size_t>(column - rows.getColumns().begin());
  if (column == rows.getColumns().end() || !rows.isMeasure(column_index)) {
    const auto get_name = [](const MeasureInfo& info) { return info.column.name; };
    throw Error(
        "{}; the measures of a trial are {}",
        column == rows.getColumns().end() ? std::format("there is no measure {}", name)
                                          : std::format("the column {} of trials holds no numeric measure", name),
        formatNameList(listTrialMeasures(analysis) | std::views::transform(get_name) | std::ranges::to<std::vector>()));
  }
  // An imported trial has a row for each display. Only memorize_ms differs between them; the rest is one observation.
  if (column->name != "memorize_ms") viewings = selectOneViewingPerTrial(std::move(viewings));
  TrialMeasure result = measure_whole_trial({*column}, [&](const SelectedViewing& viewing) {
    return parseCellNumber(rows.getCell(viewing.getViewing(), column_index));
  });
  // A user's variable of only 0 and 1 is an accuracy or the like. Of the built-in columns, a count can have those too.
  const bool may_be_binary =
      column_index >= kTrialTable.columns.size() || column->name == "correct" || column->name == "gaze_on_change";
  result.is_binary = may_be_binary && std::ranges::all_of(result.trials, [](const TrialMeasure::Trial& trial) {
                       return trial.value == 0 || trial.value == 1;
                     });
  return result;
}

}  // namespace gazewright::analysis
