#pragma once

#include <chrono>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>
#include <optional>
#include <set>
#include <thread>
#include <vector>

#include "core/base/clock.h"
#include "tracker/cameras/camera.h"
#include "tracker/synthetic_eye/simulated_camera.h"

namespace gazewright::tracker {

// A camera whose image of a synthetic eye responds to its controls. By default it is a UVC webcam at 120 Hz, which
// reports its factory exposure while the automatic mode is on.
class FakeCamera final : public Camera {
 public:
  static constexpr CameraMode kMode{PixelFormat::Grey, {320, 240}, 120};

  std::map<CameraControl, ControlState> controls{{CameraControl::AutoExposure, {1}},
                                                 {CameraControl::VariableRate, {1}},
                                                 {CameraControl::Exposure, {157, 1, 5000}},
                                                 {CameraControl::Gain, {32, 0, 100}}};
  std::set<CameraControl> rejected_controls;
  bool ignores_exposure = false;  // The exposure then stays at 40.
  double illumination = 1;        // At 1, an exposure of 40 without gain shows the scene unchanged.
  SimulatedEyeCamera eye{1};

  [[nodiscard]] int getValue(CameraControl control) const {
    return controls.contains(control) ? controls.at(control).value : 0;
  }

  // The gain doubles every 25 units.
  [[nodiscard]] GreyImage renderImage() {
    const bool is_automatic = ignores_exposure || getValue(CameraControl::AutoExposure) != 0;
    const int exposure = is_automatic ? 40 : getValue(CameraControl::Exposure) + getValue(CameraControl::RawExposure);
    GreyImage image;
    scenes_[++frame_count_ % scenes_.size()].convertTo(
        image, CV_8U, illumination * exposure / 40 * std::exp2(getValue(CameraControl::Gain) / 25.0));
    return image;
  }

  std::vector<CameraMode> listModes(const CameraMode& /*requested*/) override { return {kMode}; }
  void startStream(const CameraMode& /*mode*/) override {}

  std::optional<RawFrame> readFrame(std::chrono::milliseconds timeout) override {
    if (timeout.count() == 0) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::duration<double>(1 / kMode.rate_hz));
    image_ = renderImage();
    return RawFrame{frame_count_, getMonotonicMs(), {image_.data, image_.total()}};
  }

  std::optional<ControlState> getControl(CameraControl control) override {
    return controls.contains(control) ? std::optional(controls.at(control)) : std::nullopt;
  }

  bool setControl(CameraControl control, int value) override {
    if (!controls.contains(control) || rejected_controls.contains(control)) return false;
    ControlState& state = controls.at(control);
    state.value = state.min + (value - state.min) / state.step * state.step;
    return true;
  }

 private:
  std::vector<GreyImage> scenes_{eye.renderFrame({}), eye.renderFrame({})};
  GreyImage image_;
  std::uint32_t frame_count_ = 0;
};

}  // namespace gazewright::tracker
