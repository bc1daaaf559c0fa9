#pragma once

#include "core/storage/study_loader.h"

namespace gazewright {

struct ShortStudyOptions {
  int trial_count = 2;
  Size image_px{640, 480};
  StudySettings settings{.screen = ScreenGeometry{.size_px = {1366, 768}},
                         .protocol = {.memorize_ms = 1500, .distractor_ms = 300, .search_ms = 1000, .target_ms = 800}};
};

// Writes a study that is fast to create and to run. Trial N shows Na.png, grey.png and Nb.png. Each scene has the
// squares "left", "middle" and "right", each 1/6 of the image width, in a row through the centre; "right" changes
// colour.
StudyLayout writeShortStudy(const Path& directory, const ShortStudyOptions& options = {});

}  // namespace gazewright
