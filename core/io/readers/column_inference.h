#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/readers/column_mapping.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {

// Returns the index of `name` in `header`, falling back to a case-insensitive match.
[[nodiscard]] std::optional<std::size_t> findColumnIndex(std::span<const std::string> header, std::string_view name);

// Returns the indices of the columns that have a conventional name for `role` and that `mapping` does not use, in order
// of priority.
[[nodiscard]] std::vector<std::size_t> findCandidateColumns(ColumnRole role, const ColumnMapping& mapping,
                                                            std::span<const std::string> header);

// Like ColumnName(column), but also takes the unit from a suffix, as in time_ms.
[[nodiscard]] ColumnName parseColumnName(std::string_view column);

// Returns `mapping` completed with conventionally named columns, and with units from names such as time_ms or "Gaze X
// [px]".
[[nodiscard]] ColumnMapping inferColumnMapping(ColumnMapping mapping, std::span<const std::string> header);

// Parse the common spellings of a unit. Return nullopt for any other `text`.
[[nodiscard]] std::optional<TimeUnit> parseTimeUnit(std::string_view text);
[[nodiscard]] std::optional<PositionUnit> parsePositionUnit(std::string_view text);

}  // namespace gazewright::inline core
