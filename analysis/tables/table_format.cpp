#include "analysis/tables/table_format.h"

#include <cmath>
#include <format>
#include <map>

#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

std::string escapeLatex(std::string_view text) {
  // LaTeX would parse a bracket or asterisk at the start of a row as an argument of the preceding line break.
  static const std::map<char, std::string_view> replacements{{'\\', "\\textbackslash{}"},
                                                             {'~', "\\textasciitilde{}"},
                                                             {'^', "\\textasciicircum{}"},
                                                             {'<', "\\textless{}"},
                                                             {'>', "\\textgreater{}"},
                                                             {'|', "\\textbar{}"},
                                                             {'"', "\\texttt{\\char34}"},
                                                             {'[', "{[}"},
                                                             {']', "{]}"},
                                                             {'*', "{*}"},
                                                             {'\n', " "},
                                                             {'\r', " "}};
  std::string escaped;
  for (const char character : text) {
    if (std::string_view("&%$#_{}").contains(character)) escaped += '\\';
    const auto found = replacements.find(character);
    escaped += found == replacements.end() ? std::string_view(&character, 1) : found->second;
  }
  return escaped;
}

std::string formatLatexCell(const Cell& cell, const Unit& unit) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return escapeLatex(*text);
  return getCellNumber(cell) ? std::format("${}$", formatCell(cell, unit)) : "--";
}

}  // namespace

std::optional<double> getCellNumber(const Cell& cell) {
  if (const auto* count = std::get_if<std::int64_t>(&cell.value)) return static_cast<double>(*count);
  const auto* number = std::get_if<double>(&cell.value);
  return number && std::isfinite(*number) ? std::optional(*number) : std::nullopt;
}

std::string formatCell(const Cell& cell, const Unit& unit) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return *text;
  const auto number = getCellNumber(cell);
  if (!number) return "–";
  // p values have four decimals, and must not appear as 0.
  if (unit.decimal_count == 4 && *number >= 0 && *number < 0.0001) return "< 0.0001";
  const int decimals = std::abs(*number) >= 100 ? 1 : unit.decimal_count;
  return std::format("{:.{}f}", *number, std::holds_alternative<double>(cell.value) ? decimals : 0);
}

std::string formatColumnTitle(const Column& column) {
  return column.unit.symbol.empty() ? column.label : std::format("{} ({})", column.label, column.unit.symbol);
}

std::string toLatex(const Table& table) {
  std::string alignment;
  std::vector<std::string> cells;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    alignment += std::ranges::any_of(table.rows, [&](const auto& row) { return getCellNumber(row[index]).has_value(); })
                     ? 'r'
                     : 'l';
    cells.push_back(escapeLatex(formatColumnTitle(table.columns[index])));
  }
  std::string text =
      std::format("\\begin{{tabular}}{{{}}}\n\\toprule\n{} \\\\\n\\midrule\n", alignment, joinText(cells, " & "));
  for (const auto& row : table.rows) {
    std::ranges::transform(row, table.columns, cells.begin(), formatLatexCell, {}, &Column::unit);
    text += std::format("{} \\\\\n", joinText(cells, " & "));
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace gazewright::analysis
