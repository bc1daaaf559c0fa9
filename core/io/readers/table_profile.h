#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/base/csv_reader.h"

namespace gazewright::inline core {

// The values of one column in the first rows of a table.
struct ColumnProfile {
  std::vector<std::optional<double>> numbers;  // By row. ISO 8601 timestamps are in milliseconds.
  std::vector<std::size_t> text_rows;          // The rows whose cell is neither a number nor missing.
  bool has_timestamps = false;

  // Returns the numbers that are present.
  [[nodiscard]] std::vector<double> getValues() const;
  // Returns the differences between consecutive values that are greater than zero.
  [[nodiscard]] std::vector<double> computePositiveSteps() const;
  // Returns the fraction of values that equal their predecessor, or 0 for fewer than two values.
  [[nodiscard]] double computeRepeatFraction() const;
};

// Reads up to 2000 rows of `table`, and returns a profile of each column.
[[nodiscard]] std::vector<ColumnProfile> readColumnProfiles(CsvReader& table);

}  // namespace gazewright::inline core
