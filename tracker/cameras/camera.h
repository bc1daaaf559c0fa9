#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/error.h"
#include "tracker/cameras/devices.h"

namespace gazewright::tracker {

// An undecoded frame from the camera.
struct RawFrame {
  std::uint32_t sequence = 0;           // Skips the numbers of frames that the driver dropped.
  double time_ms = 0;                   // On the monotonic clock.
  std::span<const std::uint8_t> bytes;  // Empty if the driver flagged the frame as corrupt.
  std::size_t row_stride_bytes = 0;     // 0 if the rows are not padded.
};

// The first four are 0 or 1. Exposure is in units of 0.1 ms, and the others are in device units. A camera has
// RawExposure instead of Exposure if its driver does not define the unit.
enum class CameraControl { AutoExposure, VariableRate, AutoGain, AutoFocus, Exposure, Gain, Focus, RawExposure };

struct ControlState {
  int value = 0;
  int min = 0;
  int max = 1;
  int step = 1;  // Valid values are `min` plus a multiple of it.
};

// An open camera device, used by one thread at a time. Failures throw an Error that includes the remedy.
// To add a backend, add a file in this directory and register it in devices.cpp.
class Camera {
 public:
  Camera() = default;
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;
  virtual ~Camera() = default;

  // For a continuous range of sizes or rates, lists its bounds, and `requested` if it is within them.
  [[nodiscard]] virtual std::vector<CameraMode> listModes(const CameraMode& requested) = 0;
  virtual void startStream(const CameraMode& mode) = 0;
  // Returns nullopt after `timeout`. The bytes are valid until the next call. Throws Error if the camera is
  // disconnected.
  [[nodiscard]] virtual std::optional<RawFrame> readFrame(std::chrono::milliseconds timeout) = 0;

  // Returns nullopt if the camera does not support `control`.
  [[nodiscard]] virtual std::optional<ControlState> getControl(CameraControl control) = 0;
  // Returns whether the camera accepted `value`.
  virtual bool setControl(CameraControl control, int value) = 0;
};

class CameraBusyError : public Error {
 public:
  explicit CameraBusyError(std::string_view device)
      : Error("{} is busy. Close the program that is using it, such as a browser, a video call or another run",
              device) {}
};

}  // namespace gazewright::tracker
