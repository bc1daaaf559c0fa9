#include "experiment/runner/rig_check/measurements.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/base/descriptive_statistics.h"
#include "core/gaze/data_quality.h"
#include "core/study/gaze_quality.h"

namespace gazewright::experiment {
namespace {

std::optional<double> computeMedianOfDefined(std::ranges::range auto&& optional_values) {
  std::vector<double> values;
  for (const std::optional<double> value : optional_values) {
    if (value) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(computeMedian(std::move(values)));
}

std::optional<double> computeRmsStepPx(std::span<const GazeSample> samples) {
  RunningStatistics squared_steps;
  for (const auto& [previous, current] : samples | std::views::pairwise) {
    if (previous.position_px && current.position_px)
      squared_steps.add(std::pow(distance(*previous.position_px, *current.position_px), 2));
  }
  return squared_steps.getMean().transform([](double mean) { return std::sqrt(mean); });
}

// Returns samples whose position is the pupil centre.
std::vector<GazeSample> makePupilTrace(const FixationRecording& recording) {
  std::vector<GazeSample> trace;
  trace.reserve(recording.frames.size());
  for (const auto& [sample, frame] : std::views::zip(recording.gaze, recording.frames))
    trace.push_back({sample.time_ms, frame.first.pupil.transform([](const Ellipse& pupil) { return pupil.centre; })});
  return trace;
}

}  // namespace

SourceMeasurements measureSource(const FixationRecording& recording, const ScreenGeometry& screen) {
  const std::span<const GazeSample> gaze = recording.gaze;
  SourceMeasurements result;
  if (gaze.size() < 2 || gaze.back().time_ms <= gaze.front().time_ms) return result;
  result.sample_intervals_ms = computeSampleIntervalsMs(gaze);
  const auto sample_count = static_cast<double>(gaze.size());
  result.dropped_fraction = std::min(static_cast<double>(recording.dropped_count) / sample_count, 1.0);
  result.rate_hz =
      1000 * (sample_count - 1) * (1 - result.dropped_fraction) / (gaze.back().time_ms - gaze.front().time_ms);

  const std::vector<GazeSample> pupil_trace = makePupilTrace(recording);
  const bool has_gaze = !collectValidPositions(gaze).empty();
  result.data_loss = computeDataLoss(has_gaze ? gaze : pupil_trace, recording.interval);

  const auto [start_ms, end_ms] = recording.interval;
  const auto window_count = static_cast<std::size_t>(std::max(end_ms - start_ms, 0.0) / kPrecisionWindowMs);
  std::vector<TargetPresentation> presentations(window_count);
  std::vector<std::optional<double>> pupil_steps_px(window_count);
  for (std::size_t index = 0; index < window_count; ++index) {
    const double window_ms = start_ms + static_cast<double>(index) * kPrecisionWindowMs;
    // computeValidation measures the second half of each presentation.
    presentations[index] = {recording.target_px, {window_ms - kPrecisionWindowMs, window_ms + kPrecisionWindowMs}};
    pupil_steps_px[index] = computeRmsStepPx(sliceSamples(pupil_trace, {window_ms, window_ms + kPrecisionWindowMs}));
  }
  const std::vector<TargetQuality> windows = computeValidation(presentations, gaze, screen).targets;
  result.rms_s2s_deg = computeMedianOfDefined(windows | std::views::transform(&TargetQuality::rms_s2s_deg));
  result.sd_deg = computeMedianOfDefined(windows | std::views::transform(&TargetQuality::sd_deg));
  result.accuracy_deg = computeMedianOfDefined(windows | std::views::transform(&TargetQuality::accuracy_deg));
  result.pupil_rms_s2s_px = computeMedianOfDefined(pupil_steps_px);
  return result;
}

}  // namespace gazewright::experiment
