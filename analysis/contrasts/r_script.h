#pragma once

#include <cstddef>
#include <string>

#include "analysis/contrasts/contrast.h"

// An R script that fits the mixed models again. It holds no text of the user's: it reads every name from CSV files.
namespace gazewright::analysis {

// Returns the start of the script. It changes to the script's directory, and reads the contrasts' titles from the
// column `title` of `index_file_name` there, in which row n is contrast n.
[[nodiscard]] std::string formatRPreamble(std::string_view index_file_name);

// Returns the code for the contrast `number`, whose table ContrastTable::Data is in `data_file_name`. It prints the
// model, the tests, the means and the pairwise comparisons.
[[nodiscard]] std::string formatRModel(std::size_t number, const FactorialDesign& design, const MixedModel& model,
                                       std::string_view data_file_name);

}  // namespace gazewright::analysis
