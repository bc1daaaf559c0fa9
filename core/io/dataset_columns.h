#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/csv_reader.h"

namespace gazewright::inline core {

// Distinguishes the built-in columns of a dataset's table from the further ones.
class DatasetColumns {
 public:
  struct VariableColumn {
    std::string name;
    std::size_t index = 0;
  };

  // `csv` must outlive it. `is_export` is whether writeDataset wrote the table.
  DatasetColumns(const CsvReader& csv, bool is_export)
      : csv_(&csv), is_export_(is_export), is_builtin_(csv.getHeader().size()) {}

  // Marks the column `name` as built-in, and returns it.
  CsvReader::Column claimColumn(std::string_view name);
  // Like claimColumn, but returns nullopt unless the table is an export. Elsewhere, `name` may have any meaning.
  CsvReader::Column claimExportColumn(std::string_view name) { return is_export_ ? claimColumn(name) : std::nullopt; }
  // Returns the named columns that are not claimed, with unique names.
  [[nodiscard]] std::vector<VariableColumn> listVariableColumns() const;

 private:
  const CsvReader* csv_;
  bool is_export_;
  std::vector<bool> is_builtin_;
};

}  // namespace gazewright::inline core
