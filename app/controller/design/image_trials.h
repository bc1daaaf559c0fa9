#pragma once

#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/study/study_layout.h"
#include "core/study/trial_list.h"

namespace gazewright::app {

struct ImageTrialsRequest {
  std::vector<Path> images;
  // Consecutive images fill these columns of one trial. If it is empty, the images are only copied.
  std::vector<std::string> columns;
  Change change = Change::Disappear;  // Applies if `hasScenePairs`.

  // Returns whether `columns` are `scene_a`, `scene_b` and optionally `distractor`.
  [[nodiscard]] bool hasScenePairs() const;
  void validate() const;
};

// Copies the images into `study`, and returns the trials, which are not numbered. Scene pairs are added by
// `addCustomImages`, which finds the changed region.
[[nodiscard]] std::vector<Trial> importImageTrials(const StudyLayout& study, const ImageTrialsRequest& request,
                                                   const Progress& progress = {});

}  // namespace gazewright::app
