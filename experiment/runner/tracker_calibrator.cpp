#include "experiment/runner/tracker_calibrator.h"

#include <QScopeGuard>
#include <algorithm>
#include <format>
#include <optional>
#include <ranges>

namespace gazewright::experiment {

bool TrackerCalibrator::supportsSource(const tracker::GazeSource& source) {
  using enum tracker::GazeSource::SetupRequirement;
  return source.getSetupRequirement() == Correction || source.getSetupRequirement() == DeviceCalibration;
}

void TrackerCalibrator::calibratePoints(CalibrationAttempt& attempt, std::span<const Point> points_px,
                                        std::span<const std::size_t> point_indices) {
  context_->frame_loop.getStatus().activity = "Calibration";
  attempt.mapping.clear();
  attempt.correction.reset();
  attempt.calibration.resize(points_px.size());
  for (auto&& [target, position_px] : std::views::zip(attempt.calibration, points_px)) target.position_px = position_px;
  if (point_indices.size() == points_px.size()) point_order_.assign_range(point_indices);
  if (context_->frame_loop.getSource().getDeviceCalibration() && !has_device_refused_) {
    if (calibrateDevice(attempt, points_px)) return;
    has_device_refused_ = true;
    point_indices = point_order_;
  }
  fitCorrection(attempt, points_px, point_indices);
}

void TrackerCalibrator::fitCorrection(CalibrationAttempt& attempt, std::span<const Point> points_px,
                                      std::span<const std::size_t> point_indices) {
  constexpr double kTrackerLatencyMs = 200;
  FrameLoop& frame_loop = context_->frame_loop;
  frame_loop.clearHistory();
  for (const std::size_t index : point_indices) {
    attempt.calibration[index].interval =
        frame_loop.presentFor(context_->makeTargetScreen(points_px[index]), context_->getProtocol().target_ms);
  }
  frame_loop.presentFor(context_->makeBlankScreen(), kTrackerLatencyMs);
  targets_.resize(points_px.size());
  for (const std::size_t index : point_indices) {
    targets_[index] = tracker::CorrectionTarget::fromSamples(points_px[index], attempt.calibration[index].interval,
                                                             frame_loop.getRawHistory());
  }
  const auto correction =
      tracker::fitTrackerCorrection(targets_, context_->getScreenGeometry().size_px, frame_loop.getTimeMs());
  if (!correction) return;
  setCorrection(attempt, *correction);
  attempt.mapping = correction->formatSummary();
}

bool TrackerCalibrator::calibrateDevice(CalibrationAttempt& attempt, std::span<const Point> points_px) {
  using State = tracker::DeviceCalibration::State;
  FrameLoop& frame_loop = context_->frame_loop;
  tracker::DeviceCalibration& device = *frame_loop.getSource().getDeviceCalibration();
  const std::vector<Point> ordered_px(
      std::from_range, point_order_ | std::views::transform([&](std::size_t index) { return points_px[index]; }));
  device.startCalibration(ordered_px, context_->getProtocol().target_ms);
  const auto cancel_guard = qScopeGuard([&] { device.cancelCalibration(); });

  std::optional<std::size_t> previous_index;
  tracker::DeviceCalibration::Status status;
  for (; status.state == State::Running; status = device.getCalibrationStatus()) {
    frame_loop.clearHistory();
    // The first target appears while the device is being configured, so that the subject already fixates it.
    const std::size_t index = point_order_.at(status.target_index.value_or(0));
    const double time_ms = frame_loop.presentFrame(context_->makeTargetScreen(points_px[index])).time_ms;
    Interval& interval = attempt.calibration[index].interval;
    if (previous_index != index) interval.from_ms = time_ms;
    interval.to_ms = time_ms + frame_loop.getStatus().timing.refresh_ms;
    previous_index = index;
  }
  if (status.state == State::Refused) {
    context_->warnings.insert(std::format(
        "The tracker was not calibrated from here, because {}; a correction was fitted instead.", status.summary));
    return false;
  }
  if (status.state == State::Failed) return true;
  attempt.mapping = status.summary;
  // An earlier correction does not apply to the new calibration.
  if (!context_->record.getCorrections().empty())
    setCorrection(attempt, {frame_loop.getTimeMs(), context_->getScreenGeometry().size_px});
  return true;
}

void TrackerCalibrator::setCorrection(CalibrationAttempt& attempt, const TrackerCorrection& correction) {
  attempt.correction = correction;
  context_->frame_loop.setCorrection(correction);
}

}  // namespace gazewright::experiment
