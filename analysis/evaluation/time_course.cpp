#include "analysis/evaluation/time_course.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <map>
#include <ranges>
#include <string_view>

#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

using BinStatistics = std::vector<RunningStatistics>;

TimeCourseSummary::Series averageSubjects(const std::map<std::string_view, BinStatistics>& by_subject,
                                          std::size_t bin_count) {
  TimeCourseSummary::Series series;
  BinStatistics statistics(bin_count);
  series.subject_means.reserve(by_subject.size());
  for (const BinStatistics& trials : std::views::values(by_subject)) {
    const BinValues& means =
        series.subject_means.emplace_back(std::from_range, trials | std::views::transform(&RunningStatistics::getMean));
    for (auto [bin, mean] : std::views::zip(statistics, means)) bin.add(mean);
  }
  series.mean.assign_range(statistics | std::views::transform(&RunningStatistics::getMean));
  series.subject_counts.assign_range(statistics | std::views::transform(&RunningStatistics::getCount));
  series.ci_low = series.ci_high = BinValues(bin_count);
  std::map<std::size_t, double> quantile_by_count;
  for (std::size_t index = 0; index < bin_count; ++index) {
    const auto standard_error = statistics[index].getStandardError();
    if (!standard_error) continue;
    const auto [entry, is_new] = quantile_by_count.try_emplace(statistics[index].getCount());
    if (is_new) entry->second = quantile(boost::math::students_t(static_cast<double>(entry->first - 1)), 0.975);
    series.ci_low[index] = *series.mean[index] - entry->second * *standard_error;
    series.ci_high[index] = *series.mean[index] + entry->second * *standard_error;
  }
  return series;
}

}  // namespace

TimeCourseSummary summariseTimeCourse(const TimeCourse& course, const Split& split) {
  std::map<std::size_t, std::map<std::string_view, BinStatistics>> by_cell_and_subject;
  for (const TimeCourse::Trial& trial : course.trials) {
    const auto cell_index = split.findCellIndex(trial.viewing);
    if (!cell_index) continue;
    BinStatistics& bins =
        by_cell_and_subject[*cell_index].try_emplace(trial.viewing.getSubject(), course.bins.count).first->second;
    for (auto [bin, value] : std::views::zip(bins, trial.values)) bin.add(value);
  }
  TimeCourseSummary summary{course.value_label, course.bins, {}, course.pupil_unit};
  summary.series.reserve(by_cell_and_subject.size());
  for (const auto& [cell_index, by_subject] : by_cell_and_subject) {
    TimeCourseSummary::Series& series = summary.series.emplace_back(averageSubjects(by_subject, course.bins.count));
    series.label = split.variables.empty() ? course.name : split.cells[cell_index].label;
    series.cell_index = cell_index;
    if (!course.is_proportion) continue;
    for (auto [low, high] : std::views::zip(series.ci_low, series.ci_high)) {
      if (!low || !high) continue;
      low = std::max(*low, 0.0);
      high = std::min(*high, 1.0);
    }
  }
  return summary;
}

}  // namespace gazewright::analysis
