#pragma once

#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/csv_reader.h"

namespace gazewright::analysis {

// Calls `visit` with a reader at each row of `design` in a file of tests/data/contrasts.
void forEachReferenceRow(const char* file_name, std::string_view design, const auto& visit) {
  CsvReader reader(Path(SOURCE_DIRECTORY) / "tests/data/contrasts" / file_name, {"design"});
  while (reader.readRow()) {
    if (reader.getNamedText("design") == design) visit(reader);
  }
}

// Parses the numbers, separated by spaces, in a cell of the current row.
template <typename Number = double>
std::vector<Number> readNumbers(const CsvReader& reader, std::string_view column_name) {
  std::istringstream stream(reader.getNamedText(column_name));
  return {std::istream_iterator<Number>(stream), std::istream_iterator<Number>()};
}

inline std::size_t readIndex(const CsvReader& reader, std::string_view column_name) {
  return readNumbers<std::size_t>(reader, column_name).at(0);
}

}  // namespace gazewright::analysis
