#pragma once

#include "analysis/models/common/model.h"

namespace gazewright::analysis {

// Samples points uniformly over the image, seeded by `context.seed` and the image name.
[[nodiscard]] std::unique_ptr<const Model> makeRandomModel(const ModelContext& context);

}  // namespace gazewright::analysis
