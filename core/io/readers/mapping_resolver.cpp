#include "core/io/readers/mapping_resolver.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <span>
#include <string>

#include "core/base/containers.h"
#include "core/base/descriptive_statistics.h"
#include "core/io/readers/column_inference.h"
#include "core/io/readers/table_profile.h"

namespace gazewright::inline core {
namespace {

// Bounds on medians.
constexpr double kMinSampleStepMs = 0.05;
constexpr double kMaxSampleStepMs = 130;
constexpr double kMinFixationMs = 20;
constexpr double kMaxFixationMs = 10'000;
// A duration may or may not include the last sample's interval, which is 33 ms at 30 Hz.
constexpr double kMaxDurationErrorMs = 35;
constexpr std::size_t kMaxCandidates = 8;

using ColumnIndices = std::vector<std::size_t>;

std::optional<double> findMedian(const std::vector<double>& values) {
  return values.empty() ? std::nullopt : std::optional(computeMedian(values));
}

bool isRegular(const std::vector<double>& steps) {
  return steps.size() < 4 || computeQuantile(steps, 0.75) - computeQuantile(steps, 0.25) <= 0.2 * computeMedian(steps);
}

// One reading of a table as fixations. It has a `duration` or an `end`, or both.
struct FixationColumns {
  std::size_t onset = 0;
  CsvReader::Column duration;
  CsvReader::Column end;
};

class MappingResolver {
 public:
  MappingResolver(const ColumnMapping& user_mapping, CsvReader& table)
      : user_(&user_mapping), header_(table.getHeader()), profiles_(readColumnProfiles(table)), result_{user_mapping} {}

  ResolvedMapping resolve() && {
    selectPositionColumns();
    ColumnIndices times = findCandidates(ColumnRole::Time);
    if (user_->rate_hz && !isUserDefined(ColumnRole::Time)) times.clear();
    if (!times.empty() && !isUserDefined(ColumnRole::Time)) appendOtherTimeColumns(times);
    if (!selectFixationColumns(times)) selectSampleColumns(times);
    result_.mapping = inferColumnMapping(std::move(result_.mapping), header_);
    selectMessageColumn();
    if (const CsvReader::Column time = findMappedColumn(ColumnRole::Time)) {
      result_.has_timestamps = profiles_[*time].has_timestamps;
      if (result_.has_timestamps) result_.mapping.time_unit = TimeUnit::Milliseconds;
      result_.median_step_ms = findMedianStepMs(*time);
    }
    if (!result_.mapping.duration_unit) result_.mapping.duration_unit = user_->time_unit;
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool isUserDefined(ColumnRole role) const { return user_->columns.contains(role); }

  [[nodiscard]] CsvReader::Column findMappedColumn(ColumnRole role) const {
    const auto found = result_.mapping.columns.find(role);
    return found == result_.mapping.columns.end() ? std::nullopt : findColumnIndex(header_, found->second);
  }

  [[nodiscard]] ColumnIndices findCandidates(ColumnRole role) const {
    if (isUserDefined(role)) return findMappedColumn(role) ? ColumnIndices{*findMappedColumn(role)} : ColumnIndices();
    return {std::from_range, findCandidateColumns(role, *user_, header_) | std::views::take(kMaxCandidates)};
  }

  // Has no effect on a role that the user has mapped.
  void setColumn(ColumnRole role, CsvReader::Column column) {
    result_.mapping.columns.try_emplace(role, column ? std::string_view(header_[*column]) : ColumnMapping::kNone);
  }

  void requireParameter(std::string description, std::string option_hint) {
    result_.missing_parameters.push_back({std::move(description), std::move(option_hint)});
  }

  // Return the milliseconds per unit of `column`, or nullopt if its unit is unknown.
  [[nodiscard]] std::optional<double> findTimeScale(std::size_t column) const {
    if (profiles_[column].has_timestamps) return 1;
    const auto unit = user_->time_unit ? user_->time_unit : parseTimeUnit(parseColumnName(header_[column]).unit);
    return unit ? std::optional(toMilliseconds(1, *unit)) : std::nullopt;
  }
  [[nodiscard]] std::optional<double> findDurationScale(std::size_t column) const {
    auto unit = user_->duration_unit ? user_->duration_unit : parseTimeUnit(parseColumnName(header_[column]).unit);
    if (!unit) unit = user_->time_unit;
    return unit ? std::optional(toMilliseconds(1, *unit)) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> findMedianStepMs(std::size_t time) const {
    const std::optional<double> step = findMedian(profiles_[time].computePositiveSteps());
    return step && findTimeScale(time) ? std::optional(*step * *findTimeScale(time)) : std::nullopt;
  }

  // Two rows share each time in whole milliseconds at 2000 Hz.
  [[nodiscard]] bool isAdvancing(std::size_t time) const {
    return profiles_[time].getValues().size() < 3 || profiles_[time].computeRepeatFraction() < 0.7;
  }

  // A column named x may hold a target's position, beside the gaze in another.
  void selectPositionColumns() {
    if (isUserDefined(ColumnRole::LeftX) || isUserDefined(ColumnRole::RightX)) return;
    const auto compute_repeat_fraction = [&](std::size_t column) { return profiles_[column].computeRepeatFraction(); };
    const ColumnIndices x_columns = findCandidates(ColumnRole::X);
    const ColumnIndices y_columns = findCandidates(ColumnRole::Y);
    for (const auto& [x, y] : std::views::zip(x_columns, y_columns)) {
      if (std::min(compute_repeat_fraction(x), compute_repeat_fraction(y)) > 0.9) continue;
      setColumn(ColumnRole::X, x);
      setColumn(ColumnRole::Y, y);
      return;
    }
  }

  void appendOtherTimeColumns(ColumnIndices& times) const {
    for (std::size_t column = 0; column < header_.size() && times.size() < kMaxCandidates; ++column) {
      const std::string stem = ColumnName(header_[column]).stem;
      const bool is_time = stem.contains("start") || stem.contains("onset") || stem.contains("time");
      const bool is_other_event = stem.contains("end") || stem.contains("offset") || stem.contains("sac");
      if (is_time && !is_other_event && !profiles_[column].getValues().empty()) appendIfAbsent(times, column);
    }
  }

  // Returns the column whose name is that of `onset` with "end" for "start", or "offset" for "onset".
  [[nodiscard]] CsvReader::Column findMatchingEnd(std::size_t onset) const {
    std::string name = toLowerCase(header_[onset]);
    for (const auto& [start_word, end_word] : {std::pair("start", "end"), std::pair("onset", "offset")}) {
      if (name.contains(start_word)) return findColumnIndex(header_, name.replace(name.find(start_word), 5, end_word));
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<FixationColumns> listFixationReadings(const ColumnIndices& times) const {
    const ColumnIndices durations = findCandidates(ColumnRole::Duration);
    const ColumnIndices ends = findCandidates(ColumnRole::End);
    std::vector<FixationColumns> readings;
    for (const std::size_t onset : times) {
      const CsvReader::Column end = isUserDefined(ColumnRole::End) ? std::nullopt : findMatchingEnd(onset);
      for (const std::size_t duration : durations) readings.push_back({onset, duration, end});
    }
    for (const std::size_t onset : times) {
      if (ends.empty() || (isUserDefined(ColumnRole::Duration) && !durations.empty())) break;
      const CsvReader::Column end = isUserDefined(ColumnRole::End) ? std::nullopt : findMatchingEnd(onset);
      // The duration is the only evidence that the onset and end are not sample numbers.
      const auto is_duration = [&](std::size_t column) { return profiles_[column].computeRepeatFraction() < 0.5; };
      if (!isUserDefined(ColumnRole::End) && std::ranges::any_of(durations, is_duration)) break;
      readings.push_back({onset, std::nullopt, end.value_or(ends.front())});
    }
    return readings;
  }

  // An unknown unit counts as that of the other column, or else as milliseconds.
  [[nodiscard]] std::pair<double, double> getScales(const FixationColumns& columns) const {
    const std::optional<double> time_scale = findTimeScale(columns.onset);
    const std::optional<double> duration_scale = columns.duration ? findDurationScale(*columns.duration) : time_scale;
    return {time_scale.value_or(duration_scale.value_or(1)), duration_scale.value_or(time_scale.value_or(1))};
  }

  struct FixationStatistics {
    std::optional<double> median_duration_ms;
    std::optional<double> median_end_error_ms;
    double overlap_fraction = 0;  // Among the rows whose successor has a later onset.
  };

  [[nodiscard]] FixationStatistics computeStatistics(const FixationColumns& columns) const {
    const auto [time_scale, duration_scale] = getScales(columns);
    const auto& onsets = profiles_[columns.onset].numbers;
    std::vector<double> durations_ms;
    std::vector<double> end_errors_ms;
    RunningStatistics overlaps;
    for (std::size_t row = 0; row < onsets.size(); ++row) {
      const auto end = columns.end ? profiles_[*columns.end].numbers[row] : std::nullopt;
      const auto duration = columns.duration ? profiles_[*columns.duration].numbers[row] : std::nullopt;
      if (!onsets[row] || (columns.duration ? !duration : !end)) continue;
      const double span_ms = (end.value_or(0) - *onsets[row]) * time_scale;
      durations_ms.push_back(duration ? *duration * duration_scale : span_ms);
      if (end) end_errors_ms.push_back(std::abs(span_ms - durations_ms.back()));
      if (row + 1 < onsets.size() && onsets[row + 1] > onsets[row])
        overlaps.add((*onsets[row + 1] - *onsets[row]) * time_scale < 0.8 * durations_ms.back() ? 1 : 0);
    }
    return {findMedian(durations_ms), findMedian(end_errors_ms), overlaps.getMean().value_or(0)};
  }

  [[nodiscard]] bool isConsistent(const FixationColumns& columns) const {
    const FixationStatistics statistics = computeStatistics(columns);
    const double duration_ms = statistics.median_duration_ms.value_or(kMinFixationMs);
    // The fixations of the left and right eye overlap in every second row.
    const double max_overlap_fraction = findCandidates(ColumnRole::EyeLabel).empty() ? 0.3 : 0.7;
    return isAdvancing(columns.onset) && duration_ms >= kMinFixationMs && duration_ms <= kMaxFixationMs &&
           statistics.overlap_fraction <= max_overlap_fraction &&
           statistics.median_end_error_ms.value_or(0) <= kMaxDurationErrorMs;
  }

  // Returns whether the rows are samples, with the duration of their trial, their fixation or one sample.
  [[nodiscard]] bool hasSampleRows(const FixationColumns& columns) const {
    const std::vector<double> steps = profiles_[columns.onset].computePositiveSteps();
    const std::optional<double> duration_ms = computeStatistics(columns).median_duration_ms;
    if (steps.empty() || !isAdvancing(columns.onset)) return false;
    const double step_ms = computeMedian(steps) * getScales(columns).first;
    if (step_ms > kMaxSampleStepMs) return false;
    if (!duration_ms) return true;
    if (steps.size() >= 10 && isRegular(steps) && *duration_ms < 1.2 * step_ms) return true;
    const double repeat_fraction =
        profiles_[columns.duration ? *columns.duration : *columns.end].computeRepeatFraction();
    return repeat_fraction >= 0.5 && (step_ms < 0.5 * *duration_ms || *duration_ms < kMinFixationMs);
  }

  // Returns whether consecutive positions are as close as those of samples.
  [[nodiscard]] bool hasContinuousPositions() const {
    const ColumnIndices x_columns = findCandidates(ColumnRole::X);
    const std::vector<double> x = x_columns.empty() ? std::vector<double>() : profiles_[x_columns.front()].getValues();
    if (x.size() < 30) return false;
    const auto compute_distance = [](double a, double b) { return std::abs(b - a); };
    return computeMedian({std::from_range, x | std::views::pairwise_transform(compute_distance)}) <
           0.02 * (std::ranges::max(x) - std::ranges::min(x));
  }

  // Returns false if the rows are not fixations.
  bool selectFixationColumns(const ColumnIndices& times) {
    const bool is_declared = findMappedColumn(ColumnRole::Duration) || findMappedColumn(ColumnRole::End);
    if (user_->rate_hz && !is_declared) return false;
    if (times.empty()) {
      const ColumnIndices durations = findCandidates(ColumnRole::Duration);
      if (durations.empty()) return is_declared;
      if (!is_declared && profiles_[durations.front()].computeRepeatFraction() > 0.8 && hasContinuousPositions())
        return false;
      checkDurationUnit(durations.front());
      return true;
    }
    const std::vector<FixationColumns> readings = listFixationReadings(times);
    if (readings.empty()) return false;
    const auto has_sample_rows = [&](const FixationColumns& columns) { return hasSampleRows(columns); };
    const auto consistent = std::ranges::find_if(readings, [&](const FixationColumns& columns) {
      return isConsistent(columns) && (is_declared || !hasSampleRows(columns));
    });
    if (!is_declared && consistent == readings.end() && std::ranges::any_of(readings, has_sample_rows)) return false;
    const FixationColumns& columns = consistent == readings.end() ? readings.front() : *consistent;
    setColumn(ColumnRole::Time, columns.onset);
    setColumn(ColumnRole::Duration, columns.duration);
    setColumn(ColumnRole::End, columns.end);
    if (consistent == readings.end()) reportInconsistency(columns);
    return true;
  }

  // Returns false if it requires a parameter.
  bool checkDurationUnit(std::size_t duration) {
    const std::optional<double> median = findMedian(profiles_[duration].getValues());
    if (!median || !findDurationScale(duration) || user_->duration_unit) return true;
    const double median_ms = *median * *findDurationScale(duration);
    if (median_ms >= kMinFixationMs && median_ms <= kMaxFixationMs) return true;
    requireParameter(std::format("the median of column {} is {:g} ms, expected {} to {} ms for fixations",
                                 header_[duration], median_ms, kMinFixationMs, formatValue(kMaxFixationMs)),
                     "--map duration_unit=ms (or s, us, ns), or duration=NAME");
    return false;
  }

  void reportInconsistency(const FixationColumns& columns) {
    const bool has_units = findTimeScale(columns.onset) && (!columns.duration || findDurationScale(*columns.duration));
    if (!has_units || (columns.duration && !checkDurationUnit(*columns.duration))) return;
    if (isUserDefined(ColumnRole::Time)) return;
    requireParameter(std::format("the steps of column {} contradict the fixation durations from column {}, so it may "
                                 "hold sample numbers, or the onsets of several subjects",
                                 header_[columns.onset], header_[columns.duration ? *columns.duration : *columns.end]),
                     "--map time=NAME (or time=none), or subject=NAME");
  }

  // Returns whether `time` counts the rows, while `other` has a different interval in any unit.
  [[nodiscard]] bool isRowCounter(std::size_t time, std::size_t other) const {
    const std::optional<double> other_step = findMedian(profiles_[other].computePositiveSteps());
    return parseColumnName(header_[time]).unit.empty() && findMedian(profiles_[time].computePositiveSteps()) == 1 &&
           other_step && std::abs(std::remainder(std::log10(*other_step), 3)) > 0.05;
  }

  void selectSampleColumns(const ColumnIndices& times) {
    setColumn(ColumnRole::Duration, std::nullopt);
    setColumn(ColumnRole::End, std::nullopt);
    if (times.empty()) return setColumn(ColumnRole::Time, std::nullopt);
    ColumnIndices advancing = times;
    std::erase_if(advancing, [&](std::size_t column) { return !isAdvancing(column); });
    if (advancing.size() > 1 && isRowCounter(advancing[0], advancing[1])) advancing.erase(advancing.begin());
    const std::size_t time = advancing.empty() ? times.front() : advancing.front();
    setColumn(ColumnRole::Time, time);
    const std::optional<double> step_ms = findMedianStepMs(time);
    if (advancing.empty()) {
      requireParameter(
          std::format("column {} repeats its value in most rows, expected the time of each sample", header_[time]),
          "--map time=NAME, or time=none,rate_hz=RATE");
    } else if (step_ms && *step_ms < kMinSampleStepMs) {
      requireParameter(std::format("the median step of column {} is {:g} ms, expected at least {} ms", header_[time],
                                   *step_ms, kMinSampleStepMs),
                       "--map time_unit=s (or ms, us)");
    } else if (step_ms > kMaxSampleStepMs && !isUserDefined(ColumnRole::Duration)) {
      checkForFixationRows(time, *step_ms);
    }
  }

  // Requires a duration if the rows are fixations whose duration has an unconventional name, or is absent.
  void checkForFixationRows(std::size_t time, double step_ms) {
    const std::vector<double> steps = profiles_[time].computePositiveSteps();
    if (steps.size() < 2) return;
    const ColumnMapping named_columns = inferColumnMapping(result_.mapping, header_);
    std::optional<std::string_view> duration_name;
    for (std::size_t column = 0; column < header_.size() && !duration_name; ++column) {
      if (std::ranges::contains(std::views::values(named_columns.columns), header_[column])) continue;
      const FixationStatistics statistics = computeStatistics({time, column});
      if (statistics.median_duration_ms > 0.5 * step_ms && statistics.overlap_fraction <= 0.1)
        duration_name = header_[column];
    }
    if (!duration_name && isRegular(steps)) return;
    requireParameter(std::format("the rows are {:g} ms apart, so they may be fixations and not samples", step_ms),
                     std::format("--map duration={} (or duration=none)", duration_name.value_or("NAME")));
  }

  // Selects a column that has text only in rows without a position.
  void selectMessageColumn() {
    if (result_.mapping.columns.contains(ColumnRole::Message)) return;
    const auto has_position = [&](std::size_t row) {
      return std::ranges::any_of(std::array{ColumnRole::X, ColumnRole::LeftX, ColumnRole::RightX},
                                 [&](ColumnRole role) {
                                   const CsvReader::Column column = findMappedColumn(role);
                                   return column && profiles_[*column].numbers[row];
                                 });
    };
    for (std::size_t column = 0; column < header_.size(); ++column) {
      const ColumnProfile& profile = profiles_[column];
      if (profile.text_rows.empty() || !profile.getValues().empty() ||
          std::ranges::contains(std::views::values(result_.mapping.columns), header_[column]))
        continue;
      const std::string stem = ColumnName(header_[column]).stem;
      const bool has_message_name = stem == "event" || stem == "events" || stem == "marker" || stem == "annotation";
      if (has_message_name || std::ranges::none_of(profile.text_rows, has_position))
        return setColumn(ColumnRole::Message, column);
    }
  }

  const ColumnMapping* user_;
  std::span<const std::string> header_;
  std::vector<ColumnProfile> profiles_;
  ResolvedMapping result_;
};

}  // namespace

ResolvedMapping resolveColumnMapping(const ColumnMapping& user_mapping, CsvReader& table) {
  return MappingResolver(user_mapping, table).resolve();
}

}  // namespace gazewright::inline core
