#pragma once

#include "analysis/models/common/model.h"

namespace gazewright::analysis {

// Creates the model that predicts a fixation density with a convolutional network and the study's or built-in readout.
[[nodiscard]] std::unique_ptr<const Model> makeLearnedModel(const ModelContext& context);

}  // namespace gazewright::analysis
