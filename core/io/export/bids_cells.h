#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/study/variables.h"

// The cells of BIDS tables, and their descriptions in JSON sidecars.
namespace gazewright::inline core {

inline constexpr std::string_view kBidsMissing = "n/a";

// The output round-trips exactly.
[[nodiscard]] std::string formatNumberCell(const std::optional<double>& number);
// Replaces control characters with spaces, escapes a formula, and quotes text that contains a double quote.
[[nodiscard]] std::string formatTextCell(std::string text);
[[nodiscard]] std::string formatRow(const std::vector<std::string>& cells);

[[nodiscard]] Json makeColumnMetadata(std::string_view description, std::string_view units = {});
void writeJson(const Path& path, const Json& json);

// Appends to `header` a valid, unique column name that starts with `prefix` for each of `variable_names`, and stores
// the original name as the column's LongName in `sidecar`.
void appendVariableColumns(std::vector<std::string>& header, Json& sidecar, std::span<const std::string> variable_names,
                           std::string_view prefix);
void appendVariableCells(std::vector<std::string>& cells, std::span<const std::string> variable_names,
                         const Variables& variables);

}  // namespace gazewright::inline core
