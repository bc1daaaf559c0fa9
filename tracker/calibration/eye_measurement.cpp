#include "tracker/calibration/eye_measurement.h"

#include <algorithm>
#include <ranges>

#include "core/geometry/point_statistics.h"

namespace gazewright::tracker {

MeasurementSummary summariseMeasurements(std::vector<EyeMeasurement> measurements) {
  std::vector<Point> offsets(std::from_range, measurements | std::views::transform(&EyeMeasurement::pupil_offset));
  Point centre = computeMedianPoint(offsets);
  const std::size_t half_count = offsets.size() / 2 + 1;
  for (int iteration = 0; iteration < 3; ++iteration) {
    std::ranges::sort(offsets, {}, [&](Point offset) { return squaredNorm(offset - centre); });
    centre = computeMedianPoint(std::span(offsets).first(half_count));
  }
  MeasurementSummary summary;
  for (const Point offset : std::span(offsets).first(half_count))
    summary.scatter_px = std::max(summary.scatter_px, distance(offset, centre));
  std::erase_if(measurements, [&](const EyeMeasurement& measurement) {
    return distance(measurement.pupil_offset, centre) > 2.5 * summary.scatter_px;
  });
  const double weight = 1 / static_cast<double>(measurements.size());
  for (const EyeMeasurement& measurement : measurements) {
    summary.mean.pupil_offset += measurement.pupil_offset * weight;
    summary.mean.glint_centre += measurement.glint_centre * weight;
    summary.mean.log_spacing += measurement.log_spacing * weight;
    summary.mean.pupil_diameter += measurement.pupil_diameter * weight;
  }
  return summary;
}

double computeDistanceToSegment(Point point, Point end) {
  return distance(point, end * std::clamp(dot(point, end) / std::max(1e-12, squaredNorm(end)), 0.0, 1.0));
}

}  // namespace gazewright::tracker
