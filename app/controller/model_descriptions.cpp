#include "app/controller/model_descriptions.h"

#include <format>

#include "analysis/models/learned/weights.h"
#include "analysis/models/registry.h"

namespace gazewright::app {

QString formatModelLabel(const analysis::ModelId& id) {
  return toQString(std::format("{}  ·  {}", id.getName(), analysis::getModelSummary(id)));
}

QString describeLearnedWeights(const Path& models_directory) {
  try {
    const auto fitted_weights = analysis::learned::loadFittedWeights(models_directory);
    const std::string image_count_text =
        formatCount(fitted_weights.value_or(analysis::learned::getBuiltinWeights()).image_hashes.size(), "image");
    if (!fitted_weights) return toQString(std::format("It has the shipped weights, from {}.", image_count_text));
    return toQString(std::format("It has this study's weights, from {}{}.", image_count_text,
                                 fitted_weights->simulated_subject_count > 0 ? " and simulated subjects" : ""));
  } catch (const Error& error) {
    return error.what();
  }
}

QString describeCombinationWeights(const analysis::CombinationWeights& weights) {
  if (weights.is_builtin) return "The shipped weights, fitted to photographs. This study has none of its own yet.";
  return toQString(std::format("This study's weights: {}, from {}{}.", weights.fit_method,
                               formatCount(weights.image_hashes.size(), "image"),
                               weights.simulated_subject_count > 0 ? " and simulated subjects" : ""));
}

}  // namespace gazewright::app
