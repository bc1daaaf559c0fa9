#include "app/charts/summary_charts.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "analysis/evaluation/behaviour.h"
#include "analysis/selection/series_label.h"
#include "analysis/tables/split_tables.h"
#include "app/charts/figure_grid.h"
#include "app/charts/leaderboard.h"
#include "app/charts/main_sequence_chart.h"
#include "app/charts/plot.h"
#include "app/charts/stimulus_views.h"
#include "app/charts/time_course_views.h"
#include "core/base/containers.h"

namespace gazewright::app {
namespace {

// Below, a span of results has one for each cell of `split`.
using analysis::Split;

constexpr std::size_t kBarColourIndex = 5;

QString formatLegendText(const Split& split, std::size_t cell_index, const QString& unsplit_label) {
  return split.variables.empty() ? unsplit_label : toQString(analysis::formatSeriesLabel(split, cell_index));
}

// Draws the subjects as bars and each model as a line or, with a split, the subjects of each cell as a line.
Figure makeHistogram(const Split& split, std::span<const analysis::Histograms> results, Plot plot) {
  const bool is_split = !split.variables.empty();
  const double bin_width = results.front().bin_width;
  qsizetype bin_count = 0;
  for (std::size_t cell_index = 0; cell_index < results.size(); ++cell_index) {
    for (const analysis::Histograms::Group& group : results[cell_index].groups) {
      if (is_split && group.viewers.model_name) continue;
      const bool is_line = is_split || group.viewers.model_name;
      const QColor colour =
          getSeriesColour(is_split ? cell_index : (is_line ? plot.lines.size() + 1 : kBarColourIndex));
      plot.legend.push_back({formatLegendText(split, cell_index, toQString(group.viewers.getName())) +
                                 (group.viewers.is_simulated ? " (simulated)" : ""),
                             colour, is_line ? LegendEntry::Marker::Line : LegendEntry::Marker::Square});
      if (is_line) plot.lines.push_back({{}, colour});
      for (int bin = 0; bin < std::ssize(group.counts); ++bin) {
        const double percent = 100 * group.getFraction(bin);
        is_line ? plot.lines.back().points.push_back({(bin + 0.5) * bin_width, percent}) : plot.bars.push_back(percent);
        plot.y_max = std::max(plot.y_max, percent);
      }
      bin_count = std::max<qsizetype>(bin_count, std::ssize(group.counts));
    }
  }
  if (!is_split) plot.bars.resize(bin_count);
  plot.x_max = static_cast<double>(bin_count) * bin_width;
  return makePlotFigure(std::move(plot));
}

Figure makeSaccadeFigure(const Split& split, std::span<const analysis::Histograms> results) {
  return makeHistogram(split, results, {"Saccade amplitude (°)", "Proportion of all saccades (%)"});
}

Figure makeDurationFigure(const Split& split, std::span<const analysis::Histograms> results) {
  return makeHistogram(split, results, {"Fixation duration (ms)", "Proportion of all fixations (%)"});
}

Figure makeFixationsByTrialFigure(const Split& split, std::span<const analysis::FixationsByTrial> results) {
  Plot plot{"Trial number, in the subject's own order", "Fixations (mean over trials, 95% CI)", 0.5};
  for (std::size_t cell_index = 0; cell_index < results.size(); ++cell_index) {
    if (results[cell_index].by_position.empty()) continue;
    // Separates the error bars of the cells.
    const double offset = 0.4 * ((static_cast<double>(cell_index) + 0.5) / static_cast<double>(results.size()) - 0.5);
    Plot::Line mean_line{{}, getSeriesColour(cell_index), true};
    for (const auto& [position, estimate] : results[cell_index].by_position) {
      const QPointF& point =
          mean_line.points.emplace_back(static_cast<double>(position) + offset, estimate.mean.value());
      plot.addInterval(point.x(), estimate);
      plot.x_max = std::max(plot.x_max, static_cast<double>(position) + 0.5);
      plot.y_max = std::max(plot.y_max, point.y());
    }
    plot.lines.push_back(mean_line);
    plot.legend.push_back(
        {formatLegendText(split, cell_index, "subjects"), mean_line.colour, LegendEntry::Marker::Line});
  }
  return makePlotFigure(std::move(plot));
}

Figure makeFigureByChange(const Split& split, std::span<const analysis::DetectionResults> results,
                          analysis::Estimate analysis::DetectionResults::Entry::* measure, double scale_factor,
                          Plot plot) {
  std::vector<std::optional<Change>> changes;
  for (const auto& entry : results | std::views::transform(&analysis::DetectionResults::by_change) | std::views::join) {
    if ((entry.*measure).mean) appendIfAbsent(changes, entry.change);
  }
  if (changes.empty()) return {};
  std::ranges::sort(changes);
  plot.categories = toQStringList(changes, analysis::getChangeName);
  for (std::size_t cell_index = 0; cell_index < results.size(); ++cell_index) {
    const QColor colour = getSeriesColour(split.variables.empty() ? kBarColourIndex : cell_index);
    const double offset =
        Plot::kGroupWidth * ((static_cast<double>(cell_index) + 0.5) / static_cast<double>(results.size()) - 0.5);
    QList<qreal> heights(std::ssize(changes));
    for (const auto& entry : results[cell_index].by_change) {
      const analysis::Estimate& estimate = entry.*measure;
      if (!estimate.mean) continue;
      const auto category_index = std::ranges::find(changes, entry.change) - changes.begin();
      heights[category_index] = scale_factor * *estimate.mean;
      plot.addInterval(static_cast<double>(category_index) + offset, estimate, scale_factor);
      plot.y_max = std::max(plot.y_max, heights[category_index]);
    }
    plot.grouped_bars.push_back({heights, colour});
    plot.legend.push_back({formatLegendText(split, cell_index, "subjects"), colour, LegendEntry::Marker::Square});
  }
  return makePlotFigure(std::move(plot));
}

Figure makeDetectionRateFigure(const Split& split, std::span<const analysis::DetectionResults> results) {
  return makeFigureByChange(
      split, results, &analysis::DetectionResults::Entry::rate, 100,
      {.x_title = "Kind of change", .y_title = "Detected (%; mean over scenes, 95% CI)", .y_max = 100});
}

Figure makeResponseTimeFigure(const Split& split, std::span<const analysis::DetectionResults> results) {
  return makeFigureByChange(split, results, &analysis::DetectionResults::Entry::rt_ms, 0.001,
                            {"Kind of change", "RT (s; mean over scenes, 95% CI)"});
}

Figure makeLeaderboardPanels(const Split& split, std::span<const analysis::Leaderboard> results) {
  std::vector<TitledFigure> panels;
  panels.reserve(results.size());
  for (std::size_t index = 0; index < results.size(); ++index)
    panels.push_back({toQString(split.formatCellTitle(index)), makeLeaderboardFigure(results[index])});
  return arrangeFigures(std::move(panels), 1);
}

template <const analysis::TableDefinition& Definition, auto ComputeResult, auto MakeFigure>
constexpr ChartDefinition defineChart(std::string_view name, const char* title) {
  const auto compute_chart = [](const analysis::Analysis& analysis, const Progress& progress) {
    const auto results =
        analysis::computeForEachCell(analysis, progress, [](const auto& cell, [[maybe_unused]] const Progress& step) {
          if constexpr (requires { ComputeResult(cell, step); }) {
            return ComputeResult(cell, step);
          } else {
            return ComputeResult(cell);
          }
        });
    std::vector<Table> tables;
    tables.reserve(results.size());
    for (const auto& result : results) tables.push_back(Definition.makeTable(result));
    Chart chart{analysis::mergeCellTables(analysis.getSplit(), tables), MakeFigure(analysis.getSplit(), results)};
    chart.figure.footnote = formatFootnote(analysis);
    return chart;
  };
  return {name, title, &Definition, compute_chart};
}

template <auto ComputeChart>
Chart computeMeanTimeCourse(const analysis::Analysis& analysis, const Progress& progress) {
  return ComputeChart(analysis, progress, false);
}

constexpr std::size_t kTimeCourseChartCount = 2;
constexpr std::array kBehaviourCharts{
    defineChart<analysis::kSaccadeTable, analysis::computeSaccadeHistograms, makeSaccadeFigure>("saccade-length",
                                                                                                "Saccade amplitude"),
    defineChart<analysis::kMainSequenceTable, analysis::computeMainSequence, makeMainSequenceFigure>("main-sequence",
                                                                                                     "Main sequence"),
    defineChart<analysis::kDurationTable, analysis::computeDurationHistograms, makeDurationFigure>("fixation-duration",
                                                                                                   "Fixation duration"),
    defineChart<analysis::kFixationsByTrialTable, analysis::computeFixationsByTrial, makeFixationsByTrialFigure>(
        "fixations-by-trial", "Fixations by trial"),
    defineChart<analysis::kDetectionTable, analysis::computeDetectionResults, makeDetectionRateFigure>(
        "detection-rate", "Detection rate"),
    defineChart<analysis::kDetectionTable, analysis::computeDetectionResults, makeResponseTimeFigure>("response-time",
                                                                                                      "Response time"),
    ChartDefinition{"looks", "Proportion of looks over time", &analysis::kLookSummaryTable,
                    computeMeanTimeCourse<computeLookChart>},
    ChartDefinition{"pupil", "Change of pupil size from the baseline", &analysis::kPupilSummaryTable,
                    computeMeanTimeCourse<computePupilChart>},
};

}  // namespace

constexpr ChartDefinition kLeaderboardChart =
    defineChart<analysis::kLeaderboardTable, analysis::computeLeaderboard, makeLeaderboardPanels>(
        "leaderboard", "Each model between chance and the human ceiling");

std::span<const ChartDefinition> getBehaviourCharts() { return kBehaviourCharts; }

std::span<const ChartDefinition> getDistributionCharts() {
  return getBehaviourCharts().first(kBehaviourCharts.size() - kTimeCourseChartCount);
}

}  // namespace gazewright::app
