#include "core/study/gaze_quality.h"

#include <algorithm>

#include "core/geometry/point_statistics.h"

namespace gazewright::inline core {
namespace {

TargetQuality measureTargetQuality(const TargetPresentation& target, std::span<const GazeSample> all_samples,
                                   const ScreenGeometry& screen) {
  const Interval second_half{target.interval.from_ms + target.interval.getDurationMs() / 2, target.interval.to_ms};
  const auto samples = sliceSamples(all_samples, second_half);
  TargetQuality quality{.target_px = target.position_px, .data_loss = computeDataLoss(all_samples, second_half)};
  const std::vector<Point> points = collectValidPositions(samples);
  if (points.empty()) return quality;

  quality.gaze_px = computeMedianPoint(points);
  quality.accuracy_deg = screen.computeAngleDeg(*quality.gaze_px, target.position_px);
  Point centre;
  for (const Point point : points) centre += point / static_cast<double>(points.size());
  RunningStatistics squared_deviations;
  for (const Point point : points) squared_deviations.add(square(screen.computeAngleDeg(point, centre)));
  quality.sd_deg = std::sqrt(squared_deviations.getMean().value());
  quality.rms_s2s_deg = computeRmsStepDeg(samples, {&second_half, 1}, screen);
  return quality;
}

}  // namespace

std::optional<Point> measureDriftOffset(std::span<const GazeSample> samples, Interval interval,
                                        const StudySettings& settings) {
  const auto gaze_px = computeMedianGaze(sliceSamples(samples, interval));
  const Point target_px = settings.screen->size_px.getCentre();
  if (!gaze_px || settings.screen->computeAngleDeg(*gaze_px, target_px) >= settings.protocol.max_drift_deg)
    return std::nullopt;
  return *gaze_px - target_px;
}

std::optional<double> Validation::computeMean(std::optional<double> TargetQuality::* metric) const {
  RunningStatistics statistics;
  for (const TargetQuality& target : targets) statistics.add(target.*metric);
  return statistics.getMean();
}

std::optional<double> Validation::getMaxErrorDeg() const {
  std::optional<double> max_error_deg;
  for (const TargetQuality& target : targets) {
    if (!target.accuracy_deg) return std::nullopt;
    max_error_deg = std::max(max_error_deg, target.accuracy_deg);
  }
  return max_error_deg;
}

bool Validation::meetsThresholds(const ProtocolSettings& protocol) const {
  const auto max_error_deg = getMaxErrorDeg();
  return max_error_deg && *max_error_deg <= 2 * protocol.max_validation_error_deg &&
         computeMean(&TargetQuality::accuracy_deg) <= protocol.max_validation_error_deg;
}

Validation computeValidation(std::span<const TargetPresentation> targets, std::span<const GazeSample> samples,
                             const ScreenGeometry& screen) {
  Validation validation;
  for (const TargetPresentation& target : targets)
    validation.targets.push_back(measureTargetQuality(target, samples, screen));
  return validation;
}

}  // namespace gazewright::inline core
