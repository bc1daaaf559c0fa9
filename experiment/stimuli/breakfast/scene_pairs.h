#pragma once

#include <QImage>
#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry/screen.h"
#include "core/study/aoi.h"
#include "core/study/change.h"
#include "experiment/stimuli/breakfast/scene_factors.h"

namespace gazewright::experiment {

struct BreakfastScene {
  QImage image;
  std::vector<Aoi> aois;
};

struct ScenePair {
  BreakfastScene a;
  QImage distractor;
  BreakfastScene b;
  Change change = Change::None;
  std::string changed_object;  // An AOI name. Always in scene B, where it marks the vacated region of a removed object.
};

// Renders pair `pair_index` of the series defined by `seed`, at the resolution of `screen`. Each block of four pairs
// contains the four change types. Thread-safe. Throws Error if `factors.eccentricity_deg` does not fit the screen.
[[nodiscard]] ScenePair renderBreakfastPair(std::uint64_t seed, int pair_index, const ScreenGeometry& screen,
                                            const SceneFactors& factors = {});

struct TargetScene {
  BreakfastScene scene;
  std::string target;  // The AOI at `SceneFactors::eccentricity_deg`.
};

// Renders scene A of pair `scene_index`, whose target is the object that would change.
[[nodiscard]] TargetScene renderTargetScene(std::uint64_t seed, int scene_index, const ScreenGeometry& screen,
                                            const SceneFactors& factors);

// Renders only scene A of that pair, as a labelled image for training or testing a model.
[[nodiscard]] BreakfastScene renderBreakfastScene(std::uint64_t seed, int pair_index, const ScreenGeometry& screen);

}  // namespace gazewright::experiment
