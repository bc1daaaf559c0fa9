#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/line_reader.h"

namespace gazewright::inline core {

// Parsing rules for tables without fixed column names.
struct CsvDialect {
  // Returns whether the cells of a line are the header or, if `is_headerless`, the first row.
  std::function<bool(std::span<const std::string_view>)> is_table_start;
  bool is_headerless = false;  // If true, the columns are named 1, 2, ...
  // Lenient parsing for eye tracker exports: cell counts may vary, text may be Latin-1, a comma in a number is
  // presumed to be the decimal separator, and a cell without a digit is a missing value.
  bool is_vendor_export = false;
};

// Streaming CSV reader. Accepts comma, semicolon, tab or pipe separators, decimal points or commas, any column order
// and case, empty rows, and a preamble above the header. Throws Error on ambiguous input.
class CsvReader {
 public:
  // A column index, or nullopt for a missing column, whose cells read as empty.
  using Column = std::optional<std::size_t>;

  // Takes as the header the first line that contains all `required_columns`, which must be lowercase.
  CsvReader(const Path& path, std::initializer_list<std::string_view> required_columns);

  // The header is empty if no line satisfies `dialect.is_table_start`. Also accepts spaces as separators.
  CsvReader(const Path& path, CsvDialect dialect, Progress progress = {});

  // Returns the column names as spelled in the file.
  [[nodiscard]] const std::vector<std::string>& getHeader() const { return header_; }
  // Returns the lines above the header.
  [[nodiscard]] const std::vector<std::string>& getPreamble() const { return preamble_; }
  [[nodiscard]] Column findColumn(std::string_view name) const;
  [[nodiscard]] auto findColumns(const auto&... names) const { return std::array{findColumn(names)...}; }

  // Advances to the next non-empty row. Returns false at the end of the file.
  [[nodiscard]] bool readRow();
  // Returns the number of rows directly above the current one that have separators but only empty cells.
  [[nodiscard]] std::size_t getSkippedRowCount() const { return skipped_row_count_; }

  // Returns the trimmed cell, which is valid until the next readRow().
  [[nodiscard]] std::string_view getText(Column column) const;
  [[nodiscard]] std::string getNamedText(std::string_view column_name) const {
    return std::string(getText(findColumn(column_name)));
  }
  [[nodiscard]] std::string_view getRequiredText(Column column) const;
  // Returns a finite number, or nullopt for an empty cell, NA, N/A, NaN or NULL.
  [[nodiscard]] std::optional<double> getNumber(Column column) const;
  [[nodiscard]] double getRequiredNumber(Column column) const;
  [[nodiscard]] int getRequiredInteger(Column column) const;
  // Returns true for 1, 1.0, true or yes, and false for 0, 0.0, false, no or an empty cell.
  [[nodiscard]] bool getBool(Column column) const;
  // Returns `cell`, a text of this table that may or may not be a number, with a decimal point if it is a number with a
  // decimal comma in a table that uses them.
  [[nodiscard]] std::string normalizeDecimalComma(std::string_view cell) const;

  // Returns "FILE, line N" for the current row, as a message prefix.
  [[nodiscard]] std::string formatLocation() const;

  // After the last row, returns the line number at which the file is truncated, if any. Only a reader constructed with
  // a CsvDialect skips a truncated line.
  [[nodiscard]] std::optional<std::size_t> getTruncationLine() const { return truncation_line_; }

 private:
  // The evidence of the table's cells on its number format.
  struct NumberFormat {
    bool has_decimal_comma = false;
    bool has_decimal_point = false;
    std::vector<bool> has_integers;  // By column: a cell has only digits, and at least two.
  };

  std::optional<std::string_view> readLine();
  void splitLine(std::string_view line, bool may_span_lines);
  void splitQuotedLine(std::string_view line, bool may_span_lines);
  void findHeader(std::string_view separators, const decltype(CsvDialect::is_table_start)& is_table_start);
  [[nodiscard]] const NumberFormat& detectNumberFormat() const;
  [[nodiscard]] bool isSeparatorAmbiguous(std::size_t column_index, char separator) const;
  [[nodiscard]] std::string normalizeNumber(Column column) const;
  [[nodiscard]] Error makeCellError(Column column, std::string_view reason) const;

  LineReader line_reader_;
  CsvDialect dialect_;
  char separator_ = ',';
  std::vector<std::string> preamble_;
  std::vector<std::string> header_;
  std::vector<std::string> normalized_names_;  // The header in lowercase, with underscores for spaces.
  std::vector<std::string_view> cells_;
  std::string transcoded_line_;  // The current line, if it was not UTF-8.
  std::string unquoted_cells_;   // Cell storage for a row that contains quotes.
  std::size_t row_line_number_ = 0;
  std::size_t skipped_row_count_ = 0;
  std::vector<std::size_t> seen_cell_counts_;  // Distinct cell counts of complete rows.
  bool is_row_pending_ = false;
  std::optional<std::size_t> truncation_line_;
  mutable std::optional<NumberFormat> number_format_;
  mutable bool has_read_decimal_comma_ = false;
};

// Parses all of `text` as a finite number with a decimal point or comma. Returns nullopt on failure.
[[nodiscard]] std::optional<double> parseNumber(std::string_view text);

}  // namespace gazewright::inline core
