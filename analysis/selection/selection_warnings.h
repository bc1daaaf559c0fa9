#pragma once

#include "analysis/selection/selection.h"

namespace gazewright::analysis {

// Returns a warning for each problem of `selection`: pooled protocols that differ, an eye that was not recorded, an
// exclusion rule whose measure is missing, and a changed object without an AOI.
[[nodiscard]] std::vector<std::string> collectSelectionWarnings(const Study& study, const Selection& selection);

}  // namespace gazewright::analysis
