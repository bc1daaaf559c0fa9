#pragma once

#include <vector>

#include "core/geometry/screen.h"
#include "experiment/stimuli/breakfast/catalogue.h"
#include "experiment/stimuli/breakfast/scene_factors.h"

namespace gazewright::experiment::breakfast {

// Constraints on the objects that can change. The four pairs of a block share one rule, which balances the change
// types.
struct TargetRule {
  SizeGroup group = SizeGroup::Small;
  float area_cm2 = 0;
  float eccentricity = 0;  // Distance from the centre, as a fraction of half the table's longer side.

  [[nodiscard]] static TargetRule makeForBlock(const Random& series_random, int block_index);
};

// The first two items are the change candidates: they satisfy the TargetRule, are in random order, and have space
// reserved for their alternate forms.
struct SceneLayout {
  std::vector<SceneItem> items;
  float px_per_cm = 0;
};

// `factors.eccentricity_deg` replaces that of `rule`. Throws Error if the candidates do not fit the screen there.
[[nodiscard]] SceneLayout generateLayout(Random random, const TargetRule& rule, const ScreenGeometry& screen,
                                         const SceneFactors& factors = {});

}  // namespace gazewright::experiment::breakfast
