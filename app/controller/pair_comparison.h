#pragma once

#include "analysis/evaluation/pairwise_comparison.h"

namespace gazewright::app {

// Returns the first image from `start_index` on, wrapping around, on which both `a` and `b` have a scanpath.
[[nodiscard]] const Stimulus* findCommonImage(const analysis::Analysis& analysis, std::string_view a,
                                              std::string_view b, std::size_t start_index);

// Returns text such as "s1 against s2".
[[nodiscard]] std::string formatPairTitle(const analysis::PairReport& pair);
// Returns the title with the Sp and MPD values, as a note for exported figures.
[[nodiscard]] std::string formatPairSummary(const analysis::PairReport& pair);
// Returns the values in two columns, to fit beside a scene: each chance level is a row below its MPD.
[[nodiscard]] Table makeCompactPairTable(const analysis::PairReport& pair);

}  // namespace gazewright::app
