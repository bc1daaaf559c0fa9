#include "core/storage/variable_cells.h"

#include <algorithm>
#include <format>
#include <set>

#include "core/base/csv_writer.h"
#include "core/base/text.h"

namespace gazewright::inline core {

VariableCellReader::VariableCellReader(const CsvReader& csv, std::span<const CsvReader::Column> builtin_columns)
    : csv_(&csv) {
  std::set<std::string> folded_names;
  for (const CsvReader::Column column : builtin_columns) {
    if (column) folded_names.insert(foldIdentifier(csv.getHeader()[*column]));
  }
  for (std::size_t index = 0; index < csv.getHeader().size(); ++index) {
    if (std::ranges::contains(builtin_columns, index)) continue;
    const std::string header(unescapeFormula(csv.getHeader()[index]));
    const bool has_name = !foldIdentifier(header).empty();
    const auto reserve_name = [&](const std::string& name) { return folded_names.insert(foldIdentifier(name)).second; };
    columns_.push_back(
        {index, findUnusedName(has_name ? header : std::format("column_{}", index + 1), "_", reserve_name), has_name});
  }
}

void VariableCellReader::readRow() {
  for (VariableColumn& column : columns_) {
    const std::string& text = column.texts.emplace_back(csv_->getText(column.index));
    column.is_in_use = column.is_in_use || !text.empty();
    if (!column.is_numeric) continue;
    if (isPlainNumber(text)) {
      column.numbers.push_back(text);
      continue;
    }
    try {
      const auto number = csv_->getNumber(column.index);
      column.numbers.push_back(number ? formatValue(*number) : text);
    } catch (const Error&) {
      column.is_numeric = false;
    }
  }
}

std::vector<std::string> VariableCellReader::getNames() const {
  return {std::from_range,
          columns_ | std::views::filter(&VariableColumn::is_in_use) | std::views::transform(&VariableColumn::name)};
}

Variables VariableCellReader::getVariables(std::size_t row_index) const {
  Variables variables;
  for (const VariableColumn& column : columns_) {
    if (column.is_in_use) variables[column.name] = (column.is_numeric ? column.numbers : column.texts).at(row_index);
  }
  return variables;
}

}  // namespace gazewright::inline core
