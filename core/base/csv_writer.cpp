#include "core/base/csv_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace gazewright::inline core {
namespace {

constexpr std::size_t kBlockBytes = 1 << 18;

template <typename... Format>
void appendNumber(std::string& text, auto number, Format... format) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format...).ptr);
}

// Skips leading apostrophes, so that already escaped text also round-trips.
bool hasFormulaPrefix(std::string_view text) {
  const std::size_t first_index = text.find_first_not_of('\'');
  return first_index != std::string_view::npos && std::string_view("=+-@\t\r").contains(text[first_index]);
}

}  // namespace

bool isPlainNumber(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  // std::from_chars also accepts a second sign, "inf" and "nan".
  if (text.empty() || !std::string_view("0123456789.").contains(text.front())) return false;
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

bool needsFormulaEscape(std::string_view text) { return hasFormulaPrefix(text) && !isPlainNumber(text); }

std::string_view unescapeFormula(std::string_view cell) {
  return cell.starts_with('\'') && hasFormulaPrefix(cell) ? cell.substr(1) : cell;
}

void CsvWriter::setHeader(const std::vector<Column>& header) {
  appendRow(std::vector<Cell>(std::from_range, header | std::views::transform(&Column::name)));
}

void CsvWriter::appendText(std::string_view text) {
  // Semicolons and tabs are quoted too, because some spreadsheets treat them as separators.
  const bool needs_quotes =
      std::ranges::any_of(text, [](char c) { return c == ',' || c == '"' || c == ';' || (c >= 0 && c < ' '); });
  if (needs_quotes) text_ += '"';
  if (needsFormulaEscape(text)) text_ += '\'';
  for (const char character : text) text_.append(character == '"' ? 2 : 1, character);
  if (needs_quotes) text_ += '"';
}

void CsvWriter::appendRow(std::span<const Cell> cells) {
  for (const Cell& cell : cells) {
    if (&cell != cells.data()) text_ += ',';
    if (const auto* integer = std::get_if<std::int64_t>(&cell.value)) {
      appendNumber(text_, *integer);
    } else if (const auto* number = std::get_if<double>(&cell.value); number && std::isfinite(*number)) {
      appendNumber(text_, *number, std::chars_format::general, 15);
    } else if (const auto* text = std::get_if<std::string>(&cell.value)) {
      appendText(*text);
    }
  }
  text_ += '\n';
  if (sink_ && text_.size() >= kBlockBytes) flush();
}

void CsvWriter::flush() {
  sink_(text_);
  text_.clear();
}

std::string toCsv(const Table& table) {
  CsvWriter writer;
  table.copyTo(writer);
  return writer.getText();
}

}  // namespace gazewright::inline core
