#pragma once

#include <string>

#include "tracker/sources/rate_meter.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

// Detects a camera that repeats one image or delivers valid frames below `rate_hz`.
class FrameMonitor {
 public:
  explicit FrameMonitor(double rate_hz) : rate_hz_(rate_hz) {}

  // `image` must be continuous, or empty for a corrupt frame. The caller must not modify it afterwards.
  void addFrame(double time_ms, const GreyImage& image);

  [[nodiscard]] bool isFrozen() const;
  // Returns a message for the operator, or an empty string if there is no fault.
  [[nodiscard]] std::string getAlarm() const;

 private:
  double rate_hz_;
  std::optional<double> first_ms_;
  double latest_ms_ = 0;
  double last_valid_ms_ = 0;   // Time of the latest valid frame.
  double last_change_ms_ = 0;  // Time of the latest frame that differed from its predecessor.
  GreyImage previous_image_;
  RateMeter rate_meter_;
};

}  // namespace gazewright::tracker
