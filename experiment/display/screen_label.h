#pragma once

#include <string>

#include "core/study/screens.h"

namespace gazewright::experiment {

// Returns the title of `screen` in the window: "Scene A" for `memorize`, and the name itself if no preset has it.
[[nodiscard]] inline std::string getScreenLabel(const ScreenName& screen) {
  if (screen == kMemorizeScreen) return "Scene A";
  if (screen == kDistractorScreen) return "Distractor";
  if (screen == kSearchScreen) return "Scene B";
  return screen == kStimulusScreen ? "Imported displays" : screen.getText();
}

}  // namespace gazewright::experiment
