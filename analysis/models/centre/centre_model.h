#pragma once

#include "analysis/models/common/model.h"

namespace gazewright::analysis {

// An image-independent baseline: the points whose 2-degree discs cover the most fixations on the other images of
// `context` or, if there are none, a hexagonal lattice around the centre.
[[nodiscard]] std::unique_ptr<const Model> makeCentreModel(const ModelContext& context);

}  // namespace gazewright::analysis
