#pragma once

#include <set>
#include <string>

#include "core/study/study.h"
#include "experiment/runner/frame_loop.h"

namespace gazewright::experiment {

// State shared by the protocol's routines during a session.
struct SessionContext {
  const Study& study;
  SessionRecord& record;
  SessionWriter& writer;
  FrameLoop& frame_loop;
  int background_grey;  // Mean scene luminance. Limits changes in pupil size, which bias the gaze estimate.
  bool is_interactive;  // If false, there is no operator and nothing waits for input.
  std::set<std::string> warnings;

  [[nodiscard]] const ProtocolSettings& getProtocol() const { return record.header.settings.protocol; }
  [[nodiscard]] const ScreenGeometry& getScreenGeometry() const { return *record.header.settings.screen; }

  // Returns false for a source that needs neither calibration nor validation, and so has no drift.
  [[nodiscard]] bool needsValidation() const {
    return frame_loop.getSource().getSetupRequirement() != tracker::GazeSource::SetupRequirement::Nothing;
  }

  [[nodiscard]] ScreenContent makeBlankScreen() const {
    return {.background_grey = background_grey,
            .is_photodiode_white = getProtocol().photodiode ? std::optional(false) : std::nullopt};
  }
  [[nodiscard]] ScreenContent makeTargetScreen(Point position_px) const {
    ScreenContent content = makeBlankScreen();
    content.target_px = position_px;
    return content;
  }

  // Returns a screen with the eye image and `prompt`, for the operator.
  [[nodiscard]] ScreenContent makePromptScreen(std::string prompt) const {
    ScreenContent content = makeBlankScreen();
    content.prompt = std::move(prompt);
    content.show_eye = true;
    return content;
  }

  [[nodiscard]] bool mustLocateChange() const {
    return getProtocol().task == Task::ChangeDetection && getProtocol().locate_change;
  }
  // Returns the screen on which the subject clicks the change, in a scene that was displayed at `placement`.
  [[nodiscard]] ScreenContent makeMaskScreen(const Placement& placement) const;

  // Displays `text` until the subject presses the button, or the operator continues. In a design with response keys,
  // Space and Enter continue too.
  void showInstructions(const std::string& text) const;
};

}  // namespace gazewright::experiment
