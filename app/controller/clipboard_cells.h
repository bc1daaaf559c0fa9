#pragma once

#include <string>
#include <string_view>
#include <vector>

// The text that spreadsheets exchange through the clipboard: tabs between cells, a line per row, and double quotes
// around a cell that contains a tab, a line break or a quote.
namespace gazewright::app {

using CellBlock = std::vector<std::vector<std::string>>;

// Retains empty cells and rows, because cells are pasted by position. A final line break starts no row.
[[nodiscard]] CellBlock parseClipboardCells(std::string_view text);
[[nodiscard]] std::string formatClipboardCells(const CellBlock& rows);

}  // namespace gazewright::app
