#include "analysis/evaluation/pupil_preprocessing.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <ranges>
#include <utility>

#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

// Keeps a sample exactly at a limit on the same side of it, whatever the rounding of the timestamps.
constexpr double kTimeToleranceMs = 1e-6;

double computeMedianIntervalMs(std::span<const GazeSample> gaze) {
  std::vector<double> intervals_ms;
  for (const auto& [previous, sample] : gaze | std::views::pairwise) {
    if (sample.time_ms > previous.time_ms) intervals_ms.push_back(sample.time_ms - previous.time_ms);
  }
  return intervals_ms.empty() ? 0 : computeMedian(std::move(intervals_ms));
}

// Inserts lost samples where the tracker omitted them. A gap over `max_gap_ms` is a pause of the recording.
std::vector<PupilSample> collectPupilSamples(std::span<const GazeSample> gaze, double interval_ms, double max_gap_ms) {
  constexpr double kMinIntervalMs = 0.5;
  std::vector<PupilSample> samples;
  samples.reserve(gaze.size());
  for (const GazeSample& sample : gaze) {
    const double previous_ms = samples.empty() ? sample.time_ms : samples.back().time_ms;
    const double step_ms = sample.time_ms - previous_ms;
    if (step_ms > std::max(2.5 * interval_ms, kMinBlinkMs) && step_ms - interval_ms <= max_gap_ms) {
      const auto step_count = std::lround(step_ms / std::max(interval_ms, kMinIntervalMs));
      for (long step = 1; step < step_count; ++step)
        samples.push_back({previous_ms + step_ms * static_cast<double>(step) / static_cast<double>(step_count)});
    }
    const bool is_valid = sample.pupil_px > 0 && std::isfinite(*sample.pupil_px);
    samples.push_back({sample.time_ms, is_valid ? sample.pupil_px : std::nullopt, is_valid});
  }
  return samples;
}

// Calls visit(first_index, end_index) for each maximal run of samples without a size.
void forEachPupilGap(std::span<const PupilSample> samples, const auto& visit) {
  for (std::size_t first_index = 0; first_index < samples.size(); ++first_index) {
    if (samples[first_index].size) continue;
    std::size_t end_index = first_index;
    while (end_index < samples.size() && !samples[end_index].size) ++end_index;
    visit(first_index, end_index);
    first_index = end_index;
  }
}

void padBlinks(std::vector<PupilSample>& samples, double interval_ms, double padding_ms) {
  forEachPupilGap(samples, [&](std::size_t first_index, std::size_t end_index) {
    const Interval gap{samples[first_index].time_ms, samples[end_index - 1].time_ms};
    if (gap.getDurationMs() + interval_ms < kMinBlinkMs - kTimeToleranceMs) return;
    const double margin_ms = padding_ms + kTimeToleranceMs;
    for (std::size_t index = first_index; index > 0 && samples[index - 1].time_ms >= gap.from_ms - margin_ms; --index)
      samples[index - 1].is_measured = false;
    for (std::size_t index = end_index; index < samples.size() && samples[index].time_ms <= gap.to_ms + margin_ms;
         ++index)
      samples[index].is_measured = false;
  });
  for (PupilSample& sample : samples) {
    if (!sample.is_measured) sample.size.reset();
  }
}

void interpolateGaps(std::vector<PupilSample>& samples, double max_distance_ms) {
  forEachPupilGap(samples, [&](std::size_t first_index, std::size_t end_index) {
    if (first_index == 0 || end_index == samples.size()) return;
    const PupilSample& before = samples[first_index - 1];
    const PupilSample& after = samples[end_index];
    const double distance_ms = after.time_ms - before.time_ms;
    if (distance_ms <= 0 || distance_ms > max_distance_ms + kTimeToleranceMs) return;
    for (PupilSample& sample : std::span(samples).subspan(first_index, end_index - first_index))
      sample.size = std::lerp(*before.size, *after.size, (sample.time_ms - before.time_ms) / distance_ms);
  });
}

// A sample without a size remains so, and does not count in its neighbours' means.
void smoothSizes(std::vector<PupilSample>& samples, double window_ms) {
  if (window_ms <= 0) return;
  std::vector<double> sums(samples.size() + 1);
  std::vector<double> counts(samples.size() + 1);
  for (std::size_t index = 0; index < samples.size(); ++index) {
    sums[index + 1] = sums[index] + samples[index].size.value_or(0);
    counts[index + 1] = counts[index] + (samples[index].size ? 1 : 0);
  }
  const double half_width_ms = window_ms / 2 + kTimeToleranceMs;
  std::size_t first_index = 0;
  std::size_t end_index = 0;
  for (PupilSample& sample : samples) {
    while (samples[first_index].time_ms < sample.time_ms - half_width_ms) ++first_index;
    while (end_index < samples.size() && samples[end_index].time_ms <= sample.time_ms + half_width_ms) ++end_index;
    if (sample.size) sample.size = (sums[end_index] - sums[first_index]) / (counts[end_index] - counts[first_index]);
  }
}

}  // namespace

std::span<const PupilSample> PupilTrace::sliceSamples(Interval interval) const {
  const auto first = std::ranges::lower_bound(samples, interval.from_ms - kTimeToleranceMs, {}, &PupilSample::time_ms);
  return {first,
          std::ranges::lower_bound(first, samples.end(), interval.to_ms - kTimeToleranceMs, {}, &PupilSample::time_ms)};
}

std::optional<double> PupilTrace::computeMeanSize(Interval interval) const {
  RunningStatistics sizes;
  for (const PupilSample& sample : sliceSamples(interval)) sizes.add(sample.size);
  return sizes.getMean();
}

double PupilTrace::computeMissingFraction(Interval interval) const {
  const std::span<const PupilSample> slice = sliceSamples(interval);
  if (slice.empty()) return 1;
  const auto measured_count = static_cast<double>(std::ranges::count_if(slice, &PupilSample::is_measured));
  // The second count is higher where the recording paused.
  const double expected_count = std::max(static_cast<double>(slice.size()),
                                         interval_ms > 0 ? std::floor(interval.getDurationMs() / interval_ms) : 0);
  return 1 - measured_count / expected_count;
}

PupilTrace preprocessPupil(std::span<const GazeSample> gaze, const PupilOptions& options) {
  options.validate();
  PupilTrace trace{.interval_ms = computeMedianIntervalMs(gaze)};
  trace.samples = collectPupilSamples(gaze, trace.interval_ms, options.max_gap_ms);
  padBlinks(trace.samples, trace.interval_ms, options.blink_padding_ms);
  interpolateGaps(trace.samples, options.max_gap_ms + 2 * options.blink_padding_ms + trace.interval_ms);
  smoothSizes(trace.samples, options.smoothing_ms);
  return trace;
}

}  // namespace gazewright::analysis
