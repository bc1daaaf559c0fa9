#include "experiment/design/breakfast_trials.h"

#include <algorithm>
#include <format>

#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"

namespace gazewright::experiment {

void writeBreakfastScene(const StudyLayout& study, const std::string& name, const BreakfastScene& scene) {
  const Path path = study.getStimuliDirectory() / name;
  writeImage(path, scene.image);
  writeAoiFile({.path = path, .size_px = getImageSize(scene.image), .image_class = "breakfast", .aois = scene.aois});
}

void setFactorVariables(Trial& trial, const SceneFactors& factors) {
  if (factors.set_size) trial.variables["set_size"] = formatValue(*factors.set_size);
  if (factors.eccentricity_deg) trial.variables["eccentricity_deg"] = formatValue(*factors.eccentricity_deg);
}

Trial writeBreakfastPair(const StudyLayout& study, int pair_index, const NewStudyOptions& options) {
  const SceneFactors factors = options.factors.getSceneFactors(pair_index);
  const ScenePair pair = renderBreakfastPair(options.seed, pair_index, options.screen, factors);
  const std::string stem = std::format("pair{:02}", pair_index + 1);
  Trial trial{pair_index + 1, stem + "_a.png", "", stem + "_b.png", pair.change, pair.changed_object};
  writeBreakfastScene(study, trial.scene_a, pair.a);
  writeBreakfastScene(study, trial.scene_b, pair.b);
  if (options.protocol.task != Task::Custom ||
      std::ranges::contains(listImageColumns(options.protocol.screens), "distractor")) {
    trial.distractor = stem + "_distractor.jpg";
    writeImage(study.getStimuliDirectory() / trial.distractor, pair.distractor);
  }
  setFactorVariables(trial, factors);
  return trial;
}

}  // namespace gazewright::experiment
