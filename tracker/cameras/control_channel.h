#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tracker/cameras/camera.h"

namespace gazewright::tracker {

// A camera's automatic mode, which is switched on again on destruction if it was on at construction.
class AutomaticMode {
 public:
  AutomaticMode(Camera& camera, CameraControl control);
  AutomaticMode(const AutomaticMode&) = delete;
  AutomaticMode& operator=(const AutomaticMode&) = delete;
  ~AutomaticMode() { restoreMode(); }

  [[nodiscard]] bool wasEnabled() const { return was_enabled_; }
  // Returns false if the mode is still on.
  bool disableMode();
  void restoreMode();

 private:
  Camera* camera_;
  CameraControl control_;
  bool was_enabled_;
  bool is_enabled_;
};

// One of exposure, gain and focus: a value, the automatic mode that overrides it, and whether the camera obeys.
class ControlChannel {
 public:
  // `name` must have static storage duration.
  ControlChannel(Camera& camera, CameraControl value_control, CameraControl automatic_control, std::string_view name);

  // Switches the automatic mode off, and writes `value` unless it was the last one written.
  void setValue(int value);
  // Switches the automatic mode off, at the value that it has reached.
  void freezeValue();
  // Returns the control to its automatic mode, if that was on initially.
  void releaseValue();
  // Records that the image does not respond to the value.
  void markIgnored();

  // Returns nullopt if the camera has no such value. `value` is the last one that the camera reported.
  [[nodiscard]] const std::optional<ControlState>& getState() const { return state_; }
  // Returns the value in effect, or nullopt if it is unknown because the camera does not obey.
  [[nodiscard]] std::optional<int> getValue() const;
  [[nodiscard]] bool hasAutomaticMode() const { return automatic_mode_.wasEnabled(); }
  // Returns a sentence if the camera has rejected or ignored a request, and otherwise an empty string.
  [[nodiscard]] const std::string& getWarning() const { return warning_; }

 private:
  bool disableAutomaticMode();

  Camera* camera_;
  CameraControl control_;
  std::string_view name_;
  AutomaticMode automatic_mode_;
  std::optional<ControlState> state_;
  std::optional<int> written_value_;
  std::string warning_;
  bool is_ignored_ = false;
};

}  // namespace gazewright::tracker
