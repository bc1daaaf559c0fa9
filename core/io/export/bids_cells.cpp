#include "core/io/export/bids_cells.h"

#include <algorithm>
#include <format>
#include <iomanip>
#include <sstream>

#include "core/base/csv_writer.h"
#include "core/base/text.h"
#include "core/io/bids_layout.h"
#include "core/io/readers/bids_physio.h"

namespace gazewright::inline core {

std::string formatNumberCell(const std::optional<double>& number) {
  return number ? formatValue(*number) : std::string(kBidsMissing);
}

std::string formatTextCell(std::string text) {
  if (text.empty()) return std::string(kBidsMissing);
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  if (needsFormulaEscape(trimWhitespace(text))) text.insert(0, 1, '\'');
  if (!text.contains('"')) return text;
  return (std::ostringstream() << std::quoted(text, '"', '"')).str();
}

std::string formatRow(const std::vector<std::string>& cells) { return std::format("{}\n", joinText(cells, "\t")); }

Json makeColumnMetadata(std::string_view description, std::string_view units) {
  return units.empty() ? Json{{"Description", description}} : Json{{"Description", description}, {"Units", units}};
}

void writeJson(const Path& path, const Json& json) { writeAtomically(path, json.dump(2) + '\n'); }

void appendVariableColumns(std::vector<std::string>& header, Json& sidecar, std::span<const std::string> variable_names,
                           std::string_view prefix) {
  for (const std::string& name : variable_names) {
    std::string column = std::string(prefix) + toLowerCase(name);
    std::ranges::replace_if(column, [](char character) { return !BidsLayout::isValidLabel({&character, 1}); }, '_');
    while (std::ranges::contains(header, column)) column += '_';
    sidecar[column] = {{"LongName", name}, {"Description", kBidsVariableDescriptionPrefix + name}};
    header.push_back(std::move(column));
  }
}

void appendVariableCells(std::vector<std::string>& cells, std::span<const std::string> variable_names,
                         const Variables& variables) {
  for (const std::string& name : variable_names) cells.push_back(formatTextCell(variables.getValue(name)));
}

}  // namespace gazewright::inline core
