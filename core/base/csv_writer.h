#pragma once

#include <string>
#include <string_view>

#include "core/base/files.h"
#include "core/base/table.h"

namespace gazewright::inline core {

// Writes RFC 4180 CSV with LF line endings. Numbers have up to 15 significant digits and a decimal point. Text that a
// spreadsheet would evaluate as a formula is escaped with a leading apostrophe, which CsvReader removes.
class CsvWriter final : public TableSink {
 public:
  // Accumulates the output for getText().
  CsvWriter() = default;
  // Streams the output to `sink`. Rows are buffered in blocks, so an early error leaves no partial table.
  explicit CsvWriter(ByteSink sink) : sink_(std::move(sink)) {}

  void setHeader(const std::vector<Column>& header) override;
  void appendRow(std::span<const Cell> cells) override;

  // Writes the buffered rows to the sink.
  void flush();
  [[nodiscard]] const std::string& getText() const { return text_; }

 private:
  void appendText(std::string_view text);

  ByteSink sink_;
  std::string text_;
};

[[nodiscard]] std::string toCsv(const Table& table);

// Returns whether all of `text` is a finite decimal number, such as "-3" or "+1.5e-3".
[[nodiscard]] bool isPlainNumber(std::string_view text);
// Returns whether a spreadsheet would evaluate `text` as a formula without a leading apostrophe. False for a number.
[[nodiscard]] bool needsFormulaEscape(std::string_view text);
// Returns `cell` without the leading apostrophe that CsvWriter adds to formulas.
[[nodiscard]] std::string_view unescapeFormula(std::string_view cell);

}  // namespace gazewright::inline core
