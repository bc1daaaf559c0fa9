#include "tracker/cameras/camera_tuner.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "core/base/text.h"
#include "tracker/cameras/image_measures.h"

namespace gazewright::tracker {
namespace {

constexpr double kExposureStepsPerMs = 10;
constexpr double kMaxExposureFraction = 0.9;  // Of the frame period. A longer exposure may reduce the frame rate.
constexpr double kMeasurementIntervalMs = 100;
constexpr double kControlLatencyMs = 100;
constexpr int kControlLatencyFrameCount = 3;
constexpr double kResponseTestMs = 400;
constexpr double kAutomaticModeSettlingMs = 700;
constexpr double kLockTimeoutMs = 6000;
constexpr double kPupilRetentionMs = 1000;     // Longer than a blink, which must not change the metered region.
constexpr double kPeakSharpnessDecay = 0.998;  // Per measurement.
// The response test requires a brightness that is neither the black level nor clipped.
constexpr double kMinTestBrightness = 60;
constexpr double kMaxTestBrightness = 230;
constexpr int kTestExposureDivisor = 4;
constexpr double kMaxTestBrightnessRatio = 0.9;

// Returns `setting` * `steps_per_unit`, rounded. Throws Error if `range` is nullopt or does not contain the result.
int convertSettingToControlValue(std::string_view name, const std::optional<ControlState>& range, double setting,
                                 double steps_per_unit) {
  if (!range) throw Error("this camera does not support setting {}. Remove it from the camera settings", name);
  const int value = static_cast<int>(std::lround(setting * steps_per_unit));
  requireOption(value >= range->min && value <= range->max, name, setting,
                std::format("this camera supports {} to {}", formatValue(range->min / steps_per_unit),
                            formatValue(range->max / steps_per_unit)));
  return value;
}

std::string formatBrightnessAdvice(double brightness) {
  if (brightness < kMinGoodBrightness)
    return "The image is too dark. Raise the exposure or gain, open the aperture, or aim the lights at the eye.";
  if (brightness > kMaxGoodBrightness)
    return "The image is overexposed. Lower the gain or exposure, close the aperture, or dim the lights.";
  return {};
}

}  // namespace

CameraTuner::CameraTuner(Camera& camera, const CameraMode& mode)
    : mode_(mode),
      has_absolute_exposure_(camera.getControl(CameraControl::Exposure).has_value()),
      variable_rate_(camera, CameraControl::VariableRate),
      exposure_(camera, has_absolute_exposure_ ? CameraControl::Exposure : CameraControl::RawExposure,
                CameraControl::AutoExposure, "exposure"),
      gain_(camera, CameraControl::Gain, CameraControl::AutoGain, "gain"),
      focus_(camera, CameraControl::Focus, CameraControl::AutoFocus, "focus") {
  variable_rate_.disableMode();
  updateStatus();
}

CameraSetupRequest CameraTuner::convertSettings(const CameraSettings& settings) const {
  CameraSetupRequest request;
  if (settings.exposure_ms) {
    request.exposure =
        convertSettingToControlValue("exposure_ms", has_absolute_exposure_ ? exposure_.getState() : std::nullopt,
                                     *settings.exposure_ms, kExposureStepsPerMs);
  }
  if (settings.gain) request.gain = convertSettingToControlValue("gain", gain_.getState(), *settings.gain, 1);
  return request;
}

void CameraTuner::restoreLock(const CameraSetupStatus& previous) {
  const auto restore_value = [](ControlChannel& channel, std::string_view name, std::optional<int> value) {
    if (!value) return channel.freezeValue();
    channel.setValue(*value);
    if (channel.getValue() != value)
      throw Error("cannot lock the camera's {} at {}. Reconnect the camera, or use another one", name, *value);
  };
  restore_value(exposure_, "exposure", previous.values.exposure);
  restore_value(gain_, "gain", previous.values.gain);
  restore_value(focus_, "focus", previous.values.focus);
  status_ = previous;
}

std::optional<ControlState> CameraTuner::getExposureRange() const {
  std::optional<ControlState> range = exposure_.getState();
  if (range && has_absolute_exposure_) {
    const auto limit = static_cast<int>(kMaxExposureFraction * kExposureStepsPerMs * 1000 / mode_.rate_hz);
    range->max = std::max(range->min, std::min(range->max, limit));
  }
  return range;
}

void CameraTuner::processFrame(const TunerFrame& frame, const CameraSetupRequest& request) {
  if (frame.pupil || frame.capture_ms - last_pupil_ms_ > kPupilRetentionMs) {
    last_pupil_ = frame.pupil;
    last_pupil_ms_ = frame.capture_ms;
  }
  const bool is_measurable = !frame.image.empty() && frame.capture_ms >= next_measurement_ms_;
  if (is_measurable) measureFrame(frame);
  if (status_.phase == CameraSetupPhase::Locked && request.should_lock) return;

  const bool uses_automatic_mode = focus_.hasAutomaticMode() || (exposure_.hasAutomaticMode() && !exposure_.getState());
  if (!search_ && uses_automatic_mode) automatic_modes_settled_ms_ = frame.now_ms + kAutomaticModeSettlingMs;
  const CameraSetupRequest previous_request = std::exchange(request_, request);
  if (request.should_lock && !previous_request.should_lock) lock_deadline_ms_ = frame.now_ms + kLockTimeoutMs;
  if (!search_ || request.exposure != previous_request.exposure || request.gain != previous_request.gain) {
    restartSearch();
  } else if (is_measurable) {
    advanceAdjustment();
  }
  const bool is_settled = search_->isSettled() && response_test_ != ResponseTest::Running &&
                          frame.capture_ms >= automatic_modes_settled_ms_;
  const bool should_lock_now = request.should_lock && (is_settled || frame.now_ms >= lock_deadline_ms_);
  if (should_lock_now && response_test_ == ResponseTest::Running) response_test_ = ResponseTest::Pending;
  writeControls(frame.now_ms);
  if (should_lock_now) lockControls();
  status_.phase = should_lock_now ? CameraSetupPhase::Locked
                  : is_settled    ? CameraSetupPhase::Settled
                                  : CameraSetupPhase::Adjusting;
  updateStatus();
}

void CameraTuner::restartSearch() {
  search_.emplace(!request_.exposure && exposure_.getValue() ? getExposureRange() : std::nullopt,
                  !request_.gain && gain_.getValue() ? gain_.getState() : std::nullopt);
  if (response_test_ == ResponseTest::Running) response_test_ = ResponseTest::Pending;
}

void CameraTuner::measureFrame(const TunerFrame& frame) {
  next_measurement_ms_ = frame.capture_ms + kMeasurementIntervalMs;
  status_.brightness = measureBrightness(frame.image, last_pupil_);
  if (response_test_ == ResponseTest::Running) return;
  status_.sharpness = frame.pupil ? measureSharpness(frame.image, *frame.pupil) : std::nullopt;
  status_.peak_sharpness = std::max(kPeakSharpnessDecay * status_.peak_sharpness, status_.sharpness.value_or(0));
  if (status_.phase == CameraSetupPhase::Locked) status_.advice = formatBrightnessAdvice(status_.brightness);
}

void CameraTuner::advanceAdjustment() {
  if (response_test_ == ResponseTest::Running) {
    response_test_ = ResponseTest::Finished;
    if (status_.brightness > kMaxTestBrightnessRatio * brightness_before_test_) exposure_.markIgnored();
    status_.brightness = brightness_before_test_;
    return;
  }
  // A control that the camera does not obey is removed from the search.
  if ((search_->getExposure() && !exposure_.getValue()) || (search_->getGain() && !gain_.getValue()))
    return restartSearch();
  search_->addMeasurement(status_.brightness);
  status_.advice = search_->isSettled() ? formatBrightnessAdvice(status_.brightness) : "";
  const std::optional<int> exposure = exposure_.getValue();
  if (response_test_ == ResponseTest::Pending && search_->isSettled() && exposure &&
      *exposure / kTestExposureDivisor >= std::max(exposure_.getState()->min, 1) &&
      status_.brightness >= kMinTestBrightness && status_.brightness <= kMaxTestBrightness) {
    response_test_ = ResponseTest::Running;
    brightness_before_test_ = status_.brightness;
  }
}

void CameraTuner::writeControls(double now_ms) {
  std::optional<int> exposure = request_.exposure ? request_.exposure : search_->getExposure();
  const std::optional<int> gain = request_.gain ? request_.gain : search_->getGain();
  const bool is_testing = response_test_ == ResponseTest::Running;
  if (exposure && is_testing) *exposure /= kTestExposureDivisor;
  if (exposure) exposure_.setValue(*exposure);
  if (gain) gain_.setValue(*gain);
  if (request_.focus) focus_.setValue(*request_.focus);
  // A camera's own automatic mode runs until the lock if no value replaces it.
  if (!exposure_.getState()) exposure_.releaseValue();
  if (!gain_.getState()) gain_.releaseValue();
  if (!request_.focus) focus_.releaseValue();

  if (const std::pair values(exposure, gain); std::exchange(written_exposure_and_gain_, values) != values) {
    const double latency_ms = kControlLatencyMs + kControlLatencyFrameCount * 1000 / mode_.rate_hz;
    next_measurement_ms_ = now_ms + (is_testing ? std::max(kResponseTestMs, latency_ms) : latency_ms);
  }
}

void CameraTuner::lockControls() {
  for (ControlChannel* channel : {&exposure_, &gain_, &focus_}) channel->freezeValue();
}

void CameraTuner::updateStatus() {
  status_.exposure = getExposureRange();
  status_.gain = gain_.getState();
  status_.focus = focus_.getState();
  status_.has_autofocus = focus_.hasAutomaticMode();
  std::vector<std::string> warnings{exposure_.getWarning(), gain_.getWarning(), focus_.getWarning()};
  if (!exposure_.getState() && !exposure_.hasAutomaticMode())
    warnings.emplace_back("The camera has no exposure control, and may adjust its exposure by itself during the run.");
  std::erase(warnings, "");
  status_.values = {.format = mode_.format,
                    .width_px = mode_.size_px.width,
                    .height_px = mode_.size_px.height,
                    .rate_hz = mode_.rate_hz,
                    .exposure = exposure_.getValue(),
                    .gain = gain_.getValue(),
                    .focus = focus_.getValue(),
                    .warning = joinText(warnings, " ")};
  if (has_absolute_exposure_ && status_.values.exposure)
    status_.values.exposure_ms = *status_.values.exposure / kExposureStepsPerMs;
}

}  // namespace gazewright::tracker
