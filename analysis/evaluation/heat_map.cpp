#include "analysis/evaluation/heat_map.h"

#include "analysis/selection/canonical_order.h"

namespace gazewright::analysis {

Density computeGazeDensity(const Analysis& analysis, std::size_t image_index, std::span<const std::string> viewers,
                           const HeatMapOptions& options) {
  if (const auto model_index = viewers.size() == 1 ? analysis.findModel(viewers.front()) : std::nullopt) {
    return analysis.getModelRunner().predictMap(*analysis.getModels()[*model_index], image_index)->coarse_density;
  }
  const ViewedImage& image = analysis.getSelection().images[image_index];
  Density density(image.stimulus->size_px, requirePxPerDegree(image));
  for (const std::size_t index : getCanonicalOrder(image.scanpaths)) {
    const Scanpath& path = image.scanpaths[index];
    if (!std::ranges::contains(viewers, path.viewer.formatLabel())) continue;
    density.add(path, options.weight, options.sigma_deg);
    if (options.weight == Density::Weight::Duration) {
      density.add(Scanpath{.px_per_degree = path.px_per_degree, .fixations = image.sources[index].carry_over},
                  options.weight, options.sigma_deg);
    }
  }
  density.normalise();
  return density;
}

}  // namespace gazewright::analysis
