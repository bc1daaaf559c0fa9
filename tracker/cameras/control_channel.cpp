#include "tracker/cameras/control_channel.h"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <utility>

namespace gazewright::tracker {
namespace {

bool isControlEnabled(Camera& camera, CameraControl control) {
  const std::optional<ControlState> state = camera.getControl(control);
  return state && state->value != 0;
}

}  // namespace

AutomaticMode::AutomaticMode(Camera& camera, CameraControl control)
    : camera_(&camera), control_(control), was_enabled_(isControlEnabled(camera, control)), is_enabled_(was_enabled_) {}

bool AutomaticMode::disableMode() {
  // Some cameras acknowledge the request without obeying it.
  if (is_enabled_) is_enabled_ = !camera_->setControl(control_, 0) || isControlEnabled(*camera_, control_);
  return !is_enabled_;
}

void AutomaticMode::restoreMode() {
  if (was_enabled_ && !is_enabled_) is_enabled_ = camera_->setControl(control_, 1);
}

ControlChannel::ControlChannel(Camera& camera, CameraControl value_control, CameraControl automatic_control,
                               std::string_view name)
    : camera_(&camera),
      control_(value_control),
      name_(name),
      automatic_mode_(camera, automatic_control),
      state_(camera.getControl(value_control)) {}

bool ControlChannel::disableAutomaticMode() {
  if (automatic_mode_.disableMode()) return true;
  warning_ = std::format("The camera refuses to switch off its automatic {}, which may change during the run.", name_);
  return false;
}

void ControlChannel::setValue(int value) {
  if (std::exchange(written_value_, value) == value || !disableAutomaticMode() || !state_) return;
  const bool is_accepted = camera_->setControl(control_, value);
  // A camera may round the value, so the reported one is retained.
  const std::optional<ControlState> reported = camera_->getControl(control_);
  if (reported || is_accepted) state_->value = reported ? reported->value : value;
  if (is_ignored_) return;
  // Rounding may be as coarse as powers of two. A read-only control is acceptable if it already has the value.
  const int tolerance = is_accepted ? std::max({state_->step, std::abs(value) / 2, state_->value / 2, 1}) : 0;
  warning_ =
      std::abs(state_->value - value) <= tolerance
          ? ""
          : std::format("The camera refuses to set its {} to {}, and remains at {}.", name_, value, state_->value);
}

void ControlChannel::freezeValue() {
  if (written_value_) return;
  if (const std::optional<ControlState> reported = camera_->getControl(control_)) {
    setValue(reported->value);
  } else {
    disableAutomaticMode();
  }
}

void ControlChannel::releaseValue() {
  written_value_.reset();
  automatic_mode_.restoreMode();
}

void ControlChannel::markIgnored() {
  is_ignored_ = true;
  warning_ = std::format("The camera ignores the {} setting, and may adjust it by itself during the run.", name_);
}

std::optional<int> ControlChannel::getValue() const {
  return state_ && warning_.empty() ? std::optional(state_->value) : std::nullopt;
}

}  // namespace gazewright::tracker
