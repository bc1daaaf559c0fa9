#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/table.h"

// Human-readable table formatting for the window, the report and LaTeX.
namespace gazewright::analysis {

[[nodiscard]] std::optional<double> getCellNumber(const Cell& cell);

// Rounds to the decimals of `unit`. A missing value gives a dash.
[[nodiscard]] std::string formatCell(const Cell& cell, const Unit& unit = {});

// Returns the label and the unit, such as "rt (ms)".
[[nodiscard]] std::string formatColumnTitle(const Column& column);

// Returns a `tabular` environment that requires the booktabs package. All text is escaped.
[[nodiscard]] std::string toLatex(const Table& table);

}  // namespace gazewright::analysis
