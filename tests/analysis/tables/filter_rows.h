#pragma once

#include <algorithm>
#include <iterator>
#include <string_view>

#include "core/base/table.h"

namespace gazewright::analysis {

// Returns the rows of `table` in which `column` equals `value`.
[[nodiscard]] inline Table filterRows(const Table& table, std::string_view column, const Cell& value) {
  Table filtered(table.columns);
  std::ranges::copy_if(table.rows, std::back_inserter(filtered.rows),
                       [&](const auto& row) { return table.getCell(row, column) == value; });
  return filtered;
}

}  // namespace gazewright::analysis
