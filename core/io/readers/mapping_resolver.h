#pragma once

#include <optional>
#include <vector>

#include "core/base/csv_reader.h"
#include "core/io/readers/column_mapping.h"

namespace gazewright::inline core {

struct ResolvedMapping {
  ColumnMapping mapping;
  bool has_timestamps = false;                       // The times are ISO 8601 text, and the time unit is milliseconds.
  std::optional<double> median_step_ms;              // Between consecutive times.
  std::vector<MissingParameter> missing_parameters;  // Where the values contradict every conventional name.
};

// Completes `user_mapping` with the conventionally named columns whose values, in the first rows of `table`, suit
// their role. Consumes those rows.
[[nodiscard]] ResolvedMapping resolveColumnMapping(const ColumnMapping& user_mapping, CsvReader& table);

}  // namespace gazewright::inline core
