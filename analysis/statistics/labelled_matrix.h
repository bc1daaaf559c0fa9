#pragma once

#include <cmath>

#include "core/base/table.h"

namespace gazewright::analysis {

// A matrix with named rows and columns.
struct LabelledMatrix {
  std::string row_kind;  // The header of the column of `row_names` in toTable().
  std::vector<std::string> row_names;
  std::vector<std::string> column_names;
  bool is_integral = false;                   // Whether cells have no decimals.
  std::vector<std::optional<double>> values;  // In row-major order.

  [[nodiscard]] std::optional<double> getValue(std::size_t row, std::size_t column) const {
    return values[row * column_names.size() + column];
  }
  [[nodiscard]] Cell getCell(std::size_t row, std::size_t column) const {
    const auto value = getValue(row, column);
    return value && is_integral ? Cell(std::lround(*value)) : Cell(value);
  }
  [[nodiscard]] Table toTable() const {
    Table table(appendColumns({Column(row_kind)}, column_names));
    for (std::size_t row = 0; row < row_names.size(); ++row) {
      auto& cells = table.rows.emplace_back(1, row_names[row]);
      for (std::size_t column = 0; column < column_names.size(); ++column) cells.push_back(getCell(row, column));
    }
    return table;
  }
};

}  // namespace gazewright::analysis
