#pragma once

#include <map>

#include "analysis/contrasts/contrast.h"
#include "core/base/table.h"

namespace gazewright::analysis {

enum class ContrastTable { Tests, Means, Cells, Variance, Data };
inline constexpr EnumNames<ContrastTable, 5> kContrastTables{{"tests", "means", "cells", "variance", "data"}};
inline constexpr EnumNames<ContrastTable, 5> kContrastTableTitles{
    {"Tests", "Means", "Transitions", "Random effects", "Data"}};

// Returns the tables that apply to `result`, which always include `Tests`. That one starts with the columns `effect`,
// `statistic` and `p`. It has a row per effect or cluster, and then per pair of conditions if the spec asks for them.
[[nodiscard]] std::map<ContrastTable, Table> makeContrastTables(const ContrastResult& result);

// Returns the name under which the table `Data` and the R script refer to a factor, in place of the user's.
[[nodiscard]] std::string formatFactorCode(std::size_t factor_index);

}  // namespace gazewright::analysis
