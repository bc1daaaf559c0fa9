#include "core/study/display_timing.h"

#include <format>

namespace gazewright::inline core {
namespace {

constexpr EnumNames<OnsetMethod, 3> kOnsetMethodPhrases{
    {"the system clock, without synchronisation to the display refresh", "the completion of each buffer swap",
     "the graphics driver's timestamp of each buffer flip (GLX_OML_sync_control)"}};
constexpr EnumNames<WindowSystem, 4> kWindowSystemPhrases{{" under X11", " under XWayland", " under Wayland", ""}};

}  // namespace

std::string formatOnsetMethod(const DisplayTiming& timing) {
  return std::format("Stimulus onsets were taken from {}{}{}.", kOnsetMethodPhrases[timing.getOnsetMethod()],
                     timing.window_system ? kWindowSystemPhrases[*timing.window_system] : "",
                     timing.hasVerifiedOnsets() ? "" : ", and were not verified against the display refresh");
}

std::string formatOnsetWarning(const DisplayTiming& timing) {
  if (!timing.window_system || timing.hasVerifiedOnsets()) return {};
  if (timing.window_system == WindowSystem::XWayland || timing.window_system == WindowSystem::Wayland) {
    return std::format(
        "Onsets are not verified{}, whose compositor may show a frame later than it reports. Log in to an X11 (Xorg) "
        "session, or measure the delay with a photodiode.",
        kWindowSystemPhrases[*timing.window_system]);
  }
  if (!timing.is_vsync_locked) {
    return "Onsets are not verified: buffer swaps are not synchronised with this monitor's refresh, so frames are "
           "timed "
           "by the clock. Enable vertical sync in the graphics driver.";
  }
  return "Onsets are not verified: the graphics driver provides no valid flip timestamps, so a frame may appear a "
         "refresh after its recorded onset. Measure the delay with a photodiode.";
}

}  // namespace gazewright::inline core
