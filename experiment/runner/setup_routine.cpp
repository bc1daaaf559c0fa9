#include "experiment/runner/setup_routine.h"

#include <format>

#include "experiment/runner/source_registry.h"
#include "tracker/cameras/camera_setup.h"

namespace gazewright::experiment {
namespace {

constexpr double kCameraLockTimeoutMs = 20'000;

// Presents frames until the camera is locked, and returns its warnings.
std::vector<std::string> lockCamera(FrameLoop& frame_loop, tracker::CameraSetup& setup, int background_grey,
                                    bool is_interactive) {
  setup.endSetup();
  ScreenContent screen{.background_grey = background_grey, .show_eye = is_interactive};
  for (const double start_ms = frame_loop.getTimeMs(); !frame_loop.getStatus().source.locked_camera;) {
    const std::string reason = frame_loop.getFault().value_or("Locking the camera's exposure and gain.");
    if (!is_interactive && frame_loop.getTimeMs() - start_ms > kCameraLockTimeoutMs)
      throw Error("timed out after {:g} ms waiting for the camera to lock. {}", kCameraLockTimeoutMs, reason);
    if (is_interactive) screen.prompt = reason + "\nEsc: stop";
    frame_loop.clearHistory();
    frame_loop.presentFrame(screen);
  }
  const tracker::CameraSetupStatus status = setup.getStatus();
  return {status.values.warning, status.advice};
}

}  // namespace

std::vector<std::string> runRigSetup(FrameLoop& frame_loop, SourceKind source_kind, int background_grey,
                                     bool is_interactive) {
  frame_loop.getStatus().activity = "Set-up";
  const std::string onset_warning = formatOnsetWarning(frame_loop.getStatus().timing);
  if (is_interactive) {
    ScreenContent screen{.background_grey = background_grey, .show_eye = true};
    screen.prompt = std::format("{}\nEnter: begin    Esc: stop", getSetupInstructions(source_kind));
    if (!onset_warning.empty()) screen.prompt = onset_warning + "\n" + screen.prompt;
    frame_loop.waitForInput(screen, {InputEvent::Kind::Continue});
  } else {
    frame_loop.presentFrame({.background_grey = background_grey});
  }
  std::vector<std::string> warnings;
  if (const auto setup = frame_loop.getStatus().source.camera_setup)
    warnings = lockCamera(frame_loop, *setup, background_grey, is_interactive);
  if (SessionSource{source_kind}.isLiveEyeTracker()) warnings.push_back(onset_warning);
  std::erase(warnings, "");
  return warnings;
}

}  // namespace gazewright::experiment
