#pragma once

#include "core/base/table.h"
#include "core/io/readers/column_mapping.h"

namespace gazewright::inline core {

struct TablePreview {
  Table first_rows;       // All cells are text.
  ColumnMapping mapping;  // The given mapping, completed from the column names and values.
};

// Returns the first `max_rows` rows of a generic table, for the mapping editor. Throws Error if `path` is not a table.
[[nodiscard]] TablePreview previewTable(const Path& path, const ColumnMapping& mapping, std::size_t max_rows);

}  // namespace gazewright::inline core
