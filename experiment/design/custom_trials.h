#pragma once

#include "core/base/progress.h"
#include "core/study/study_layout.h"
#include "core/study/trial_list.h"

namespace gazewright::experiment {

// User-supplied images for one trial. Free viewing requires only `scene_a`.
struct CustomImages {
  Path scene_a;
  Path distractor;  // Empty for uniform grey.
  Path scene_b;
  Change change = Change::None;
};

// Copies `images` and any adjacent AOI files into `study`, and returns a trial that the caller must number and add to
// the trial list. Scene B gets an AOI named "change" that bounds its largest difference from scene A.
[[nodiscard]] Trial addCustomImages(const StudyLayout& study, const CustomImages& images);
// Copies `images` and any adjacent AOI files into `study`, all or none, and returns their file names. An image that the
// study already has is retained; a different one with the same name throws Error.
[[nodiscard]] std::vector<std::string> copyStimulusImages(const StudyLayout& study, std::span<const Path> images,
                                                          const Progress& progress = {});
// Calls addCustomImages for each element of `images`, and numbers the trials from `first_trial_number`.
[[nodiscard]] std::vector<Trial> addCustomTrials(const StudyLayout& study, std::span<const CustomImages> images,
                                                 int first_trial_number, const Progress& progress = {});

}  // namespace gazewright::experiment
