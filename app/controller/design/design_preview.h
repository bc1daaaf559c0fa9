#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/controller/design/stimulus_catalogue.h"
#include "core/base/progress.h"
#include "experiment/display/prepared_screen.h"

namespace gazewright::app {

struct ScreenPreview {
  experiment::PreparedScreenPointer screen;  // Null if `error` is set.
  std::string error;
  bool is_skipped = false;  // By `show_if`. The screen is prepared as if it were shown.
};

// The screens of one trial, ready to be drawn.
struct DesignPreview {
  std::shared_ptr<StimulusCatalogue> stimuli;  // Owns the stimuli to which `screens` point.
  ProtocolSettings protocol;
  ScreenGeometry geometry;
  std::vector<ScreenPreview> screens;  // One per element of `protocol.getScreens()`.
};

// Returns the subject's screen at a resolution that suffices for a preview.
[[nodiscard]] ScreenGeometry getPreviewGeometry(const StudySettings& settings);

[[nodiscard]] DesignPreview prepareDesignPreview(const StudySettings& settings, const Trial& trial,
                                                 std::shared_ptr<StimulusCatalogue> stimuli, const Progress& progress);

}  // namespace gazewright::app
