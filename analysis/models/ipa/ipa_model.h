#pragma once

#include "analysis/models/common/model.h"

namespace gazewright::analysis {

// Creates the model that predicts the peaks of the conspicuity map at `map_index`.
[[nodiscard]] std::unique_ptr<const Model> makeIpaModel(std::size_t map_index, const ModelContext& context);

}  // namespace gazewright::analysis
