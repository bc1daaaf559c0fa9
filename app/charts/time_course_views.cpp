#include "app/charts/time_course_views.h"

#include <algorithm>
#include <format>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

#include "analysis/selection/series_label.h"
#include "analysis/tables/time_course_tables.h"
#include "app/charts/figure_grid.h"
#include "app/charts/stimulus_views.h"
#include "app/charts/time_course_chart.h"

namespace gazewright::app {
namespace {

using LookEntry = analysis::LookSummaries::Entry;

void labelCellSeries(const analysis::Split& split, analysis::TimeCourseSummary& summary) {
  if (split.variables.empty()) return;
  for (auto& series : summary.series) series.label = analysis::formatSeriesLabel(split, series.cell_index);
}

// Retains the `max_count` entries with the most looks, in their order.
void retainTopViewed(analysis::LookSummaries& looks, std::size_t max_count) {
  const std::size_t entry_count = looks.entries.size();
  if (entry_count <= max_count) return;
  std::vector indices(std::from_range, std::views::iota(0UZ, entry_count));
  std::ranges::stable_sort(indices, std::greater(),
                           [&](std::size_t index) { return looks.entries[index].total_looks; });
  indices.resize(max_count);
  std::ranges::sort(indices);
  std::vector<LookEntry> retained;
  retained.reserve(max_count);
  for (const std::size_t index : indices) retained.push_back(std::move(looks.entries[index]));
  looks.entries = std::move(retained);
  looks.warnings.push_back(std::format("Shown: the {} of {} AOIs with the most looks.", max_count, entry_count));
}

Figure makeLookPanels(std::vector<LookEntry> entries, bool show_subjects) {
  ValueRange range;
  for (const LookEntry& entry : entries)
    range.high = std::max(range.high, computeValueRange(entry.summary, show_subjects).high);
  std::vector<TitledFigure> panels;
  panels.reserve(entries.size());
  for (LookEntry& entry : entries) {
    panels.push_back(
        {toQString(entry.name),
         makeTimeCourseFigure(std::move(entry.summary), {.show_subjects = show_subjects, .value_range = range})});
  }
  return arrangeFigures(std::move(panels), 2);
}

Figure makeLookSeries(std::vector<LookEntry> entries, bool show_subjects) {
  if (entries.empty()) return {};
  analysis::TimeCourseSummary combined{entries.front().summary.value_label, entries.front().summary.bins};
  for (LookEntry& entry : entries) combined.series.append_range(entry.summary.series | std::views::as_rvalue);
  for (std::size_t index = 0; index < combined.series.size(); ++index) combined.series[index].cell_index = index;
  return makeTimeCourseFigure(std::move(combined), {.show_subjects = show_subjects});
}

}  // namespace

Chart computeLookChart(const analysis::Analysis& analysis, const Progress& progress, bool show_subjects) {
  constexpr std::size_t kMaxSeriesCount = 8;
  constexpr std::size_t kMaxPanelCount = 6;
  analysis::LookSummaries looks = analysis::summariseLooks(analysis, analysis.getOptions().time_course, progress);
  Chart chart{analysis::makeLookSummaryTable(analysis, looks)};
  retainTopViewed(looks, analysis.isSplit() ? kMaxPanelCount : kMaxSeriesCount);
  for (LookEntry& entry : looks.entries) labelCellSeries(analysis.getSplit(), entry.summary);
  chart.figure = (analysis.isSplit() ? makeLookPanels : makeLookSeries)(std::move(looks.entries), show_subjects);
  chart.figure.footnote = formatFootnote(analysis);
  chart.warnings = std::move(looks.warnings);
  return chart;
}

Chart computePupilChart(const analysis::Analysis& analysis, const Progress& progress, bool show_subjects) {
  analysis::TimeCourse course = analysis::computePupilChange(analysis, analysis.getOptions().time_course, progress);
  analysis::TimeCourseSummary summary = analysis::summariseTimeCourse(course, analysis.getSplit());
  Chart chart{analysis::makePupilSummaryTable(analysis, summary)};
  labelCellSeries(analysis.getSplit(), summary);
  chart.figure = makeTimeCourseFigure(std::move(summary), {.show_subjects = show_subjects});
  chart.figure.footnote = formatFootnote(analysis);
  chart.warnings = std::move(course.warnings);
  return chart;
}

}  // namespace gazewright::app
