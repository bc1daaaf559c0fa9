#pragma once

#include <string>
#include <string_view>

#include "analysis/contrasts/contrast.h"

namespace gazewright::analysis {

// Returns "p = .032" or "p < .001".
[[nodiscard]] std::string formatPValue(double p_value);

// Returns e.g. "subject:task".
[[nodiscard]] std::string formatRandomTerm(const FactorialDesign& design, const VarianceComponent& component);
// Returns the effect's factors joined by `separator`, or for two levels e.g. "task: free - search".
[[nodiscard]] std::string formatTestName(const FactorialDesign& design, const PermutationResult& test,
                                         std::string_view separator = " × ");

// Returns `text` with its first ASCII letter in upper case.
[[nodiscard]] std::string capitaliseText(std::string text);

// Returns the results as sentences in APA style.
[[nodiscard]] std::string formatApaText(const ContrastResult& result);
// Returns the design, and the model or permutation scheme that was used.
[[nodiscard]] std::string formatMethodText(const ContrastResult& result);

}  // namespace gazewright::analysis
