#pragma once

#include <string>

#include "analysis/evaluation/analysis.h"

namespace gazewright::analysis {

// Returns a plain-text paragraph for a paper's methods section. It reports what the sessions recorded, and states which
// relevant facts they lack.
[[nodiscard]] std::string formatMethodsText(const Analysis& analysis);

}  // namespace gazewright::analysis
