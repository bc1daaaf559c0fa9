#include "analysis/evaluation/fitting/model_fit.h"

#include "analysis/selection/canonical_order.h"
#include "core/base/error.h"

namespace gazewright::analysis {

FitReport fitModel(const ModelId& id, const ModelContext& selected_context, const Progress& progress) {
  const std::vector images(std::from_range, selected_context.images | std::views::transform(sortCanonically));
  ModelContext context = selected_context;
  context.images = images;
  if (id == BuiltinModel::Learned) {
    const auto [scores, image_scores, weights] = fitLearned(context, progress);
    return {{"scores", scores}, {"images", image_scores}, {"weights", weights}};
  }
  if (id == BuiltinModel::Combination) {
    const auto [scores, weights, summary, scanpaths] = fitCombination(context, progress);
    return {{"scores", scores}, {"weights", weights}, {"scanpath_summary", summary}, {"scanpaths", scanpaths}};
  }
  if (id == BuiltinModel::Com) {
    const auto [score, confusion, combination, saccades] = fitComModel(context, progress);
    return {{"score", score}, {"confusion", confusion}, {"combination", combination}, {"saccades", saccades}};
  }
  throw Error("the model {} has no weights to fit", id.getName());
}

}  // namespace gazewright::analysis
