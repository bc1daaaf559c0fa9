#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/base/csv_reader.h"
#include "core/study/variables.h"

namespace gazewright::inline core {

// Reads the columns of a table that the program does not interpret as variables. A column of numbers with decimal
// commas is converted to decimal points; all other text is unchanged. A duplicate name gets a numeric suffix, and a
// column with values but no name is named by its position, such as "column_8".
class VariableCellReader {
 public:
  // `csv` must outlive this object.
  VariableCellReader(const CsvReader& csv, std::span<const CsvReader::Column> builtin_columns);

  // Reads the current row of the CsvReader.
  void readRow();

  [[nodiscard]] std::vector<std::string> getNames() const;
  [[nodiscard]] Variables getVariables(std::size_t row_index) const;

 private:
  struct VariableColumn {
    std::size_t index = 0;
    std::string name;
    bool is_in_use = false;  // It has a name or a value in the file.
    bool is_numeric = true;
    std::vector<std::string> texts;
    std::vector<std::string> numbers;  // `texts` with decimal points, while `is_numeric`.
  };

  const CsvReader* csv_;
  std::vector<VariableColumn> columns_;
};

}  // namespace gazewright::inline core
