#include "tracker/sources/frame_monitor.h"

#include <algorithm>
#include <format>

namespace gazewright::tracker {
namespace {

constexpr double kFrozenTimeoutMs = 250;  // Sensor noise makes any two live frames differ.
constexpr double kCorruptTimeoutMs = 500;
constexpr double kWarmUpMs = 1000;
constexpr double kMinRateFraction = 0.85;

}  // namespace

void FrameMonitor::addFrame(double time_ms, const GreyImage& image) {
  if (!first_ms_) first_ms_ = last_valid_ms_ = last_change_ms_ = time_ms;
  latest_ms_ = time_ms;
  if (image.empty()) return;
  if (!std::equal(image.datastart, image.dataend, previous_image_.datastart, previous_image_.dataend))
    last_change_ms_ = time_ms;
  previous_image_ = image;
  last_valid_ms_ = time_ms;
  rate_meter_.addEvent(time_ms);
}

bool FrameMonitor::isFrozen() const { return last_valid_ms_ - last_change_ms_ > kFrozenTimeoutMs; }

std::string FrameMonitor::getAlarm() const {
  if (latest_ms_ - last_valid_ms_ > kCorruptTimeoutMs)
    return "The camera's frames are corrupt. Check its cable, or try another mode.";
  if (isFrozen()) return "The camera image is frozen or blank. Check the lens and the light, or reconnect the camera.";
  const std::optional<double> measured_hz = rate_meter_.getRateHz();
  if (measured_hz && latest_ms_ - *first_ms_ > kWarmUpMs && *measured_hz < kMinRateFraction * rate_hz_) {
    return std::format(
        "The frame rate has fallen to {:.0f} of {:.0f} Hz. Shorten the exposure, close other programs or give the "
        "camera a dedicated USB port.",
        *measured_hz, rate_hz_);
  }
  return {};
}

}  // namespace gazewright::tracker
