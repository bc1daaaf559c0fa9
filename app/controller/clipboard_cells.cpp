#include "app/controller/clipboard_cells.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>
#include "core/base/text.h"

namespace gazewright::app {
namespace {

constexpr std::string_view kCellTerminators = "\t\r\n";

// Removes a quoted cell from the front of `text`. Returns nullopt if the cell is not completely enclosed in quotes.
std::optional<std::string> takeQuotedCell(std::string_view& text) {
  if (!text.starts_with('"')) return std::nullopt;
  std::string cell;
  for (std::string_view rest = text.substr(1); rest.contains('"'); rest.remove_prefix(1)) {
    const std::size_t quote_index = rest.find('"');
    cell += rest.substr(0, quote_index);
    rest.remove_prefix(quote_index + 1);
    if (rest.empty() || kCellTerminators.contains(rest.front())) {
      text = rest;
      return cell;
    }
    if (rest.front() != '"') break;
    cell += '"';
  }
  return std::nullopt;
}

std::string takeCell(std::string_view& text) {
  if (auto cell = takeQuotedCell(text)) return *std::move(cell);
  std::string cell(text.substr(0, text.find_first_of(kCellTerminators)));
  text.remove_prefix(cell.size());
  return cell;
}

std::string quoteCell(const std::string& cell) {
  if (cell.find_first_of("\t\r\n\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char character : cell) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

}  // namespace

CellBlock parseClipboardCells(std::string_view text) {
  CellBlock rows;
  while (!text.empty()) {
    std::vector<std::string>& cells = rows.emplace_back(1, takeCell(text));
    while (text.starts_with('\t')) {
      text.remove_prefix(1);
      cells.push_back(takeCell(text));
    }
    text.remove_prefix(std::min(text.size(), text.starts_with("\r\n") ? 2UZ : 1UZ));
  }
  return rows;
}

std::string formatClipboardCells(const CellBlock& rows) {
  std::string text;
  for (const std::vector<std::string>& cells : rows)
    text += joinText(cells | std::views::transform(quoteCell), "\t") + '\n';
  return text;
}

}  // namespace gazewright::app
