#include "app/controller/map_mixtures.h"

#include "analysis/models/combination/solvers.h"
#include "analysis/models/combination/weights.h"

namespace gazewright::app {

analysis::MapWeights loadFittedMixture(const Study& study, const Stimulus& stimulus) {
  return analysis::loadCombinationWeights(study.layout.getModelsDirectory()).getMixture(stimulus);
}

analysis::MapWeights fitScanpathMixture(const analysis::MapScorer& scorer, std::size_t scanpath_index) {
  const analysis::PeakTable peaks(scorer.getMaps(), scorer.getRegions());
  const auto weights = analysis::fitScanpath(scorer.getMaps(), scorer.getRegions(), peaks, scanpath_index);
  if (!weights) throw Error("Cannot fit A* to this scanpath: {}.", weights.error());
  return *weights;
}

}  // namespace gazewright::app
