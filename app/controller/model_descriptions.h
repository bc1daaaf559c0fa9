#pragma once

#include "analysis/models/combination/weights.h"
#include "analysis/models/common/model_id.h"
#include "app/controller/qt_strings.h"

namespace gazewright::app {

// Returns the name and the summary of the model `id`.
[[nodiscard]] QString formatModelLabel(const analysis::ModelId& id);
// Returns the origin of the weights that `learned` uses, or the error if those in `models_directory` are corrupt.
[[nodiscard]] QString describeLearnedWeights(const Path& models_directory);
[[nodiscard]] QString describeCombinationWeights(const analysis::CombinationWeights& weights);

}  // namespace gazewright::app
