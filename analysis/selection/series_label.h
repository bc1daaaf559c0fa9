#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "analysis/selection/split.h"
#include "core/base/csv_reader.h"

namespace gazewright::analysis {

// Returns the legend text of a cell. A number says little by itself, so it comes with the name of its variable.
[[nodiscard]] inline std::string formatSeriesLabel(const Split& split, std::size_t cell_index) {
  const SplitCell& cell = split.cells[cell_index];
  const bool has_number =
      std::ranges::any_of(cell.values, [](const std::string& value) { return parseNumber(value).has_value(); });
  return has_number ? split.formatCellTitle(cell_index) : cell.label;
}

}  // namespace gazewright::analysis
