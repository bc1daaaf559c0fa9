#include "core/gaze/data_quality.h"

#include <algorithm>
#include <ranges>

#include "core/geometry/point_statistics.h"

namespace gazewright::inline core {
namespace {

// Returns whether the timestamps are those of a constant rate, rounded to multiples of `grid_ms`.
bool isUniformOnGrid(std::span<const GazeSample> samples, double grid_ms) {
  // The first and last timestamps are rounded too, so the true span is within one grid step of theirs.
  return std::ranges::any_of(std::views::iota(-10, 11), [&](int tenths) {
    const double span_ms = samples.back().time_ms - samples.front().time_ms + 0.1 * tenths * grid_ms;
    const auto get_residual_ms = [&](std::size_t index) {
      return samples[index].time_ms - span_ms * index / (samples.size() - 1);
    };
    const auto [min_ms, max_ms] =
        std::ranges::minmax(std::views::iota(0UZ, samples.size()) | std::views::transform(get_residual_ms));
    return max_ms - min_ms < 1.05 * grid_ms;
  });
}

// USB rounds a camera's timestamps to a grid of up to 4 ms, so 180 Hz gives a mixture of single and double grid steps.
// Unlike dropped frames, those double steps are evenly spread. Returns the number of missing samples if enough windows
// show that pattern, and nullopt otherwise.
std::optional<double> countMissingOnTimeGrid(std::span<const GazeSample> samples, double median_step_ms) {
  constexpr double kMaxGridMs = 4.1;
  constexpr std::size_t kWindowSteps = 80;
  const double grid_ms = std::abs(median_step_ms - 8) < 0.2 ? median_step_ms / 2 : median_step_ms;
  if (grid_ms <= 0 || grid_ms > kMaxGridMs) return std::nullopt;
  std::vector<std::span<const GazeSample>> irregular_windows;
  double uniform_step_count = 0;
  double uniform_ms = 0;
  const auto get_span_ms = [](auto window) { return window.back().time_ms - window.front().time_ms; };
  const auto count_extra_steps = [&](auto window) { return get_span_ms(window) / grid_ms - (window.size() - 1); };
  for (std::size_t index = 0; index + 1 < samples.size(); index += kWindowSteps) {
    const auto window = samples.subspan(index) | std::views::take(kWindowSteps + 1);
    if (count_extra_steps(window) > 2.5 && isUniformOnGrid(window, grid_ms)) {
      uniform_step_count += static_cast<double>(window.size() - 1);
      uniform_ms += get_span_ms(window);
    } else {
      irregular_windows.push_back(window);
    }
  }
  const bool has_pattern = uniform_ms / grid_ms - uniform_step_count >= 8 && uniform_step_count >= 0.2 * samples.size();
  if (!has_pattern) return std::nullopt;
  double missing_count = 0;
  for (const auto window : irregular_windows) {
    missing_count +=
        std::max(0.0, std::round(get_span_ms(window) * uniform_step_count / uniform_ms) - (window.size() - 1));
  }
  return missing_count;
}

}  // namespace

std::vector<Point> collectValidPositions(std::span<const GazeSample> samples) {
  std::vector<Point> points;
  for (const GazeSample& sample : samples) {
    if (sample.position_px) points.push_back(*sample.position_px);
  }
  return points;
}

std::span<const GazeSample> sliceSamples(std::span<const GazeSample> samples, Interval interval) {
  const auto first = std::ranges::lower_bound(samples, interval.from_ms, {}, &GazeSample::time_ms);
  return {first, std::ranges::lower_bound(first, samples.end(), interval.to_ms, {}, &GazeSample::time_ms)};
}

std::optional<Point> computeMedianGaze(std::span<const GazeSample> samples) {
  const std::vector<Point> points = collectValidPositions(samples);
  return points.empty() ? std::nullopt : std::optional(computeMedianPoint(points));
}

std::optional<double> computeRmsStepDeg(std::span<const GazeSample> samples, std::span<const Interval> intervals,
                                        const ScreenGeometry& screen) {
  RunningStatistics squared_steps;
  for (const Interval interval : intervals) {
    for (const auto& [previous, current] : sliceSamples(samples, interval) | std::views::pairwise) {
      if (previous.position_px && current.position_px)
        squared_steps.add(square(screen.computeAngleDeg(*previous.position_px, *current.position_px)));
    }
  }
  return squared_steps.getMean().transform([](double mean) { return std::sqrt(mean); });
}

std::vector<double> computeSampleIntervalsMs(std::span<const GazeSample> samples) {
  const auto compute_interval_ms = [](const GazeSample& a, const GazeSample& b) { return b.time_ms - a.time_ms; };
  return {std::from_range, samples | std::views::pairwise_transform(compute_interval_ms)};
}

double computeDataLoss(std::span<const GazeSample> samples, Interval interval) {
  samples = sliceSamples(samples, interval);
  if (samples.size() < 2) return 1;
  std::vector<double> steps_ms = computeSampleIntervalsMs(samples);
  const double step_ms = computeMedian(steps_ms);
  // A gap longer than 1.5 median sampling intervals implies missing samples, as does a late start or an early end.
  const auto count_missing = [&](double gap_ms) {
    return step_ms > 0 ? std::max(0.0, std::ceil(gap_ms / step_ms - 1.51)) : 0;
  };
  const double missing_count =
      countMissingOnTimeGrid(samples, step_ms)
          .value_or(std::ranges::fold_left(steps_ms | std::views::transform(count_missing), 0.0, std::plus())) +
      count_missing(samples.front().time_ms - interval.from_ms + step_ms / 2) +
      count_missing(interval.to_ms - samples.back().time_ms);
  const auto lost_count = std::ranges::count_if(samples, [](const GazeSample& sample) { return !sample.position_px; });
  return (missing_count + static_cast<double>(lost_count)) / (missing_count + static_cast<double>(samples.size()));
}

}  // namespace gazewright::inline core
