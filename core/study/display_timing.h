#pragma once

#include <optional>
#include <string>

#include "core/base/enum_names.h"

namespace gazewright::inline core {

// The source of a frame's onset time: the pacing clock, the return from the buffer swap, or the driver's timestamp of
// the page flip.
enum class OnsetMethod { Clock, Swap, Flip };
inline constexpr EnumNames<OnsetMethod, 3> kOnsetMethods{{"clock", "swap", "flip"}};

enum class WindowSystem { X11, XWayland, Wayland, Other };
inline constexpr EnumNames<WindowSystem, 4> kWindowSystems{{"x11", "xwayland", "wayland", "other"}};

struct DisplayTiming {
  double refresh_ms = 1000.0 / 60;
  bool is_vsync_locked = false;  // If false, frames were timed by the clock instead of the display refresh.
  bool has_flip_timestamps = false;
  std::optional<WindowSystem> window_system;  // nullopt without a window, or if the session does not record it.

  [[nodiscard]] OnsetMethod getOnsetMethod() const {
    if (!is_vsync_locked) return OnsetMethod::Clock;
    return has_flip_timestamps ? OnsetMethod::Flip : OnsetMethod::Swap;
  }
  // Under XWayland, the timestamps are those of the compositor's callbacks instead of the monitor's refresh.
  [[nodiscard]] bool hasVerifiedOnsets() const {
    return getOnsetMethod() == OnsetMethod::Flip && window_system == WindowSystem::X11;
  }
  friend bool operator==(const DisplayTiming&, const DisplayTiming&) = default;
};

// Returns a sentence for a methods section that states the onset method and the window system.
[[nodiscard]] std::string formatOnsetMethod(const DisplayTiming& timing);

// Returns why the onsets in a window are not verified, with the remedy. Returns an empty string if they are verified,
// or if `timing.window_system` is nullopt.
[[nodiscard]] std::string formatOnsetWarning(const DisplayTiming& timing);

}  // namespace gazewright::inline core
