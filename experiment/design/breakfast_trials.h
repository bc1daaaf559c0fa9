#pragma once

#include <string>

#include "core/study/study_layout.h"
#include "core/study/trial_list.h"
#include "experiment/design/new_study.h"
#include "experiment/stimuli/breakfast/scene_pairs.h"

// Writes generated scenes to a study's stimuli/.
namespace gazewright::experiment {

// Writes `scene` and its AOI file.
void writeBreakfastScene(const StudyLayout& study, const std::string& name, const BreakfastScene& scene);

// Sets the variables `set_size` and `eccentricity_deg` of `trial` to those of `factors` that are set.
void setFactorVariables(Trial& trial, const SceneFactors& factors);

// Writes pair `pair_index` of `options.seed`, and returns its trial, numbered from 1.
[[nodiscard]] Trial writeBreakfastPair(const StudyLayout& study, int pair_index, const NewStudyOptions& options);

}  // namespace gazewright::experiment
