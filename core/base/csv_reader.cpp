#include "core/base/csv_reader.h"

#include <QString>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <utility>

#include "core/base/csv_writer.h"
#include "core/base/text.h"

namespace gazewright::inline core {
namespace {

constexpr std::size_t kMaxPreambleLines = 200;

std::optional<double> parseFiniteDouble(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

// Returns whether `separator` could be a thousands separator in `text`, as in 1,234 or -12.345.678.
bool matchesThousandsGrouping(std::string_view text, char separator) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t first_index = text.find(separator);
  if (first_index == 0 || first_index > 3 || text.starts_with('0') || (text.size() - first_index) % 4 != 0)
    return false;
  for (std::size_t i = first_index; i < text.size(); ++i) {
    if ((i - first_index) % 4 == 0 ? text[i] != separator : text[i] < '0' || text[i] > '9') return false;
  }
  return true;
}

// Removes the spaces and apostrophes that group thousands, as in 1 250,5 and 1'250.5.
std::string removeGroupingMarks(std::string_view text) {
  std::string result(text);
  for (const std::string_view mark : {"\u00A0", "\u202F", "\u2009", "\u2019", "'"}) {
    for (std::size_t index = result.find(mark); index != std::string::npos; index = result.find(mark, index))
      result.replace(index, mark.size(), " ");
  }
  if (!matchesThousandsGrouping(std::string_view(result).substr(0, result.find_first_of(".,")), ' '))
    return std::string(text);
  std::erase(result, ' ');
  return result;
}

// Returns whether `text` is a number in which `separator` can only be the decimal separator.
bool hasUnambiguousDecimalSeparator(std::string_view text, char separator) {
  if (!text.contains(separator) || matchesThousandsGrouping(text, separator)) return false;
  return (separator == ',' ? parseNumber(text) : parseFiniteDouble(text)).has_value();
}

std::string normalizeColumnName(std::string_view cell) {
  std::string name = toLowerCase(trimWhitespace(cell));
  std::ranges::replace(name, ' ', '_');
  return name;
}

// Counts the digits of every script.
bool containsDigit(std::string_view cell) {
  return std::ranges::any_of(QString::fromUtf8(QByteArrayView(cell)), [](QChar unit) { return unit.isDigit(); });
}

bool isBlank(std::string_view cell) { return trimWhitespace(cell).empty(); }

}  // namespace

std::optional<double> parseNumber(std::string_view text) {
  if (const auto value = parseFiniteDouble(text)) return value;
  std::string normalized(text);
  std::ranges::replace(normalized, ',', '.');
  return parseFiniteDouble(normalized);
}

CsvReader::CsvReader(const Path& path, std::initializer_list<std::string_view> required_columns) : line_reader_(path) {
  std::vector<std::string_view> min_missing_columns(required_columns);
  findHeader(",;\t|", [&](std::span<const std::string_view> cells) {
    std::vector<std::string_view> missing_columns(required_columns);
    for (const std::string_view cell : cells) std::erase(missing_columns, normalizeColumnName(cell));
    if (missing_columns.size() < min_missing_columns.size()) min_missing_columns = missing_columns;
    return missing_columns.empty();
  });
  if (!header_.empty()) return;
  throw Error("{}: the header is missing the column{} {} (required columns: {})", path.string(),
              min_missing_columns.size() > 1 ? "s" : "", joinText(min_missing_columns, ", "),
              joinText(required_columns, ", "));
}

CsvReader::CsvReader(const Path& path, CsvDialect dialect, Progress progress)
    : line_reader_(path, std::move(progress)), dialect_(std::move(dialect)) {
  findHeader(dialect_.is_vendor_export ? "\t;,|" : "\t;,| ", dialect_.is_table_start);
}

void CsvReader::findHeader(std::string_view separators, const decltype(CsvDialect::is_table_start)& is_table_start) {
  while (preamble_.size() < kMaxPreambleLines) {
    const auto line = readLine();
    if (!line) return;
    row_line_number_ = line_reader_.getLineNumber();
    for (const char separator : separators) {
      separator_ = separator;
      splitLine(*line, false);
      if (!is_table_start(cells_)) continue;
      for (const std::string_view cell : cells_) {
        header_.push_back(dialect_.is_headerless ? std::to_string(header_.size() + 1)
                                                 : std::string(trimWhitespace(cell)));
        normalized_names_.push_back(normalizeColumnName(header_.back()));
      }
      is_row_pending_ = dialect_.is_headerless;
      seen_cell_counts_ = {cells_.size()};
      return;
    }
    preamble_.emplace_back(line->substr(0, 1000));
  }
}

std::optional<std::string_view> CsvReader::readLine() {
  const auto line = line_reader_.readLine();
  if (!line || QByteArrayView(*line).isValidUtf8()) return line;
  if (!dialect_.is_vendor_export)
    throw Error("{}: the text is not UTF-8; save the file with that encoding", line_reader_.formatLocation());
  return transcoded_line_ = convertToUtf8(*line);
}

void CsvReader::splitLine(std::string_view line, bool may_span_lines) {
  cells_.clear();
  if (separator_ == ' ') return splitQuotedLine(trimWhitespace(line), may_span_lines);
  if (line.contains('"')) return splitQuotedLine(line, may_span_lines);
  const char* start = line.data();
  for (const char& character : line) {
    if (character == separator_) cells_.emplace_back(std::exchange(start, &character + 1), &character);
  }
  cells_.emplace_back(start, line.data() + line.size());
}

void CsvReader::splitQuotedLine(std::string_view line, bool may_span_lines) {
  unquoted_cells_.clear();
  std::vector<std::size_t> cell_offsets{0};
  const auto completes_row = [&](std::string_view text, std::size_t first_cell_number) {
    return first_cell_number + std::ranges::count(text, separator_) >= header_.size();
  };
  for (bool has_next_cell = true; has_next_cell;) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    // Trackers write a typed quotation mark unescaped, in a line that has all its cells.
    const bool is_stray_quote = dialect_.is_vendor_export && line.starts_with('"') && line.rfind('"') == 0 &&
                                (line_reader_.isLineUnterminated() || completes_row(line, cell_offsets.size()));
    for (bool is_first_quote = true; !is_stray_quote && line.starts_with('"'); is_first_quote = false) {
      if (!is_first_quote) unquoted_cells_ += '"';
      line.remove_prefix(1);
      while (may_span_lines && !line.contains('"')) {
        unquoted_cells_.append(line) += '\n';
        const auto next_line = unquoted_cells_.size() < LineReader::kMaxLineBytes ? readLine() : std::nullopt;
        if (!next_line || (dialect_.is_vendor_export && cell_offsets.size() > 1 && completes_row(*next_line, 1)))
          throw Error("{}: unterminated quoted cell", formatLocation());
        line = *next_line;
      }
      const std::string_view quoted = line.substr(0, line.find('"'));
      unquoted_cells_ += quoted;
      line.remove_prefix(std::min(quoted.size() + 1, line.size()));
    }
    const std::size_t end = line.find(separator_);
    unquoted_cells_ += line.substr(0, end);
    cell_offsets.push_back(unquoted_cells_.size());
    has_next_cell = end != std::string_view::npos;
    if (has_next_cell) line.remove_prefix(end + 1);
  }
  for (std::size_t i = 1; i < cell_offsets.size(); ++i)
    cells_.emplace_back(&unquoted_cells_[cell_offsets[i - 1]], cell_offsets[i] - cell_offsets[i - 1]);
}

CsvReader::Column CsvReader::findColumn(std::string_view name) const {
  if (std::ranges::count(normalized_names_, name) > 1) {
    throw Error("{}, line {}: duplicate column {} in the header", line_reader_.getPath().string(), preamble_.size() + 1,
                name);
  }
  const auto found = std::ranges::find(normalized_names_, name);
  return found == normalized_names_.end() ? Column() : Column(found - normalized_names_.begin());
}

bool CsvReader::readRow() {
  if (std::exchange(is_row_pending_, false)) return true;
  skipped_row_count_ = 0;
  while (const auto line = header_.empty() ? std::nullopt : readLine()) {
    row_line_number_ = line_reader_.getLineNumber();
    splitLine(*line, true);
    if (std::ranges::all_of(cells_, isBlank)) {
      skipped_row_count_ += cells_.size() > 1 ? 1 : 0;
      continue;
    }
    if (!dialect_.is_headerless && std::ranges::equal(cells_, header_, {}, trimWhitespace)) continue;
    const bool is_new_cell_count = !std::ranges::contains(seen_cell_counts_, cells_.size());
    const bool is_shorter = is_new_cell_count && cells_.size() < std::ranges::max(seen_cell_counts_);
    if (is_new_cell_count) seen_cell_counts_.push_back(cells_.size());
    if (dialect_.is_table_start && line_reader_.isLineUnterminated() &&
        (is_shorter || line_reader_.isGzipTruncated())) {
      truncation_line_ = row_line_number_;
      return false;
    }
    if (!dialect_.is_vendor_export && cells_.size() > header_.size() &&
        !std::all_of(cells_.begin() + std::ssize(header_), cells_.end(), isBlank)) {
      throw Error("{}: the row has {} cells, but the header has {}; quote any cell that contains '{}'",
                  formatLocation(), cells_.size(), header_.size(), separator_);
    }
    return true;
  }
  if (line_reader_.isGzipTruncated()) {
    if (!dialect_.is_table_start) throw Error("{}: the gzip stream is truncated", line_reader_.formatLocation());
    truncation_line_ = line_reader_.getLineNumber();
  }
  return false;
}

std::string_view CsvReader::getText(Column column) const {
  if (!column || *column >= cells_.size()) return {};
  return unescapeFormula(trimWhitespace(cells_[*column]));
}

std::string_view CsvReader::getRequiredText(Column column) const {
  const std::string_view cell = getText(column);
  if (cell.empty())
    throw Error("{}: {} is empty", formatLocation(),
                column ? std::string_view(normalized_names_.at(*column)) : "a required column");
  return cell;
}

const CsvReader::NumberFormat& CsvReader::detectNumberFormat() const {
  if (number_format_) return *number_format_;
  constexpr std::size_t kMinVendorLines = 1000;  // A program does not mix formats, so its first lines suffice.
  NumberFormat format{.has_integers = std::vector<bool>(header_.size())};
  CsvReader scanner(line_reader_.getPath(),
                    CsvDialect{.is_table_start = [](auto) { return true; }, .is_vendor_export = true});
  scanner.separator_ = separator_;
  while (const auto line = scanner.readLine()) {
    const std::size_t line_number = scanner.line_reader_.getLineNumber();
    if (line_number <= preamble_.size()) continue;
    scanner.splitLine(*line, false);
    for (std::size_t index = 0; index < scanner.cells_.size(); ++index) {
      const std::string_view cell = trimWhitespace(scanner.cells_[index]);
      format.has_decimal_comma = format.has_decimal_comma || hasUnambiguousDecimalSeparator(cell, ',');
      format.has_decimal_point = format.has_decimal_point || hasUnambiguousDecimalSeparator(cell, '.');
      if (index < header_.size() && cell.size() >= 2 && cell.find_first_not_of("0123456789") > cell.size())
        format.has_integers[index] = true;
    }
    if (dialect_.is_vendor_export && line_number > kMinVendorLines &&
        (format.has_decimal_comma || format.has_decimal_point))
      break;
  }
  return number_format_.emplace(std::move(format));
}

// Returns whether `separator` may group the thousands of a cell such as 1.234 or 1,234.
bool CsvReader::isSeparatorAmbiguous(std::size_t column_index, char separator) const {
  const bool is_point = separator == '.';
  if (is_point && separator_ == ',') return false;
  const NumberFormat& format = detectNumberFormat();
  const bool is_decimal_elsewhere = is_point ? format.has_decimal_point : format.has_decimal_comma;
  const bool is_among_integers = column_index < header_.size() && format.has_integers[column_index];
  if (dialect_.is_vendor_export) return !is_decimal_elsewhere && is_among_integers;
  if (is_point ? format.has_decimal_comma : format.has_decimal_point) return true;
  // Spreadsheets separate cells by semicolons in the locales that have a decimal comma.
  return !is_decimal_elsewhere && (is_among_integers || is_point == (separator_ == ';'));
}

std::string CsvReader::normalizeNumber(Column column) const {
  std::string cell = removeGroupingMarks(getText(column));
  const std::size_t comma_index = cell.rfind(',');
  const std::size_t point_index = cell.rfind('.');
  if (comma_index != std::string::npos && point_index != std::string::npos) {
    const char thousands_separator = comma_index < point_index ? ',' : '.';
    if (matchesThousandsGrouping(cell.substr(0, std::max(comma_index, point_index)), thousands_separator))
      std::erase(cell, thousands_separator);
  } else if (const char separator = comma_index < point_index ? ',' : '.';
             matchesThousandsGrouping(cell, separator) && isSeparatorAmbiguous(*column, separator)) {
    throw makeCellError(column,
                        "has an ambiguous decimal or thousands separator; save numbers without thousands separators, "
                        "or with a decimal point and commas between the cells");
  }
  has_read_decimal_comma_ = has_read_decimal_comma_ || cell.contains(',');
  std::ranges::replace(cell, ',', '.');
  return cell;
}

std::optional<double> CsvReader::getNumber(Column column) const {
  const std::string_view cell = getText(column);
  if (cell.empty()) return std::nullopt;
  if (const auto value = parseFiniteDouble(cell);
      value && (separator_ == ',' || !matchesThousandsGrouping(cell, '.') || !isSeparatorAmbiguous(*column, '.'))) {
    return value;
  }
  if (const auto value = parseFiniteDouble(normalizeNumber(column))) return value;
  // Windows programs write NaN as -1.#IND or similar.
  if (dialect_.is_vendor_export
          ? !containsDigit(cell) || cell.contains('#')
          : std::ranges::contains(std::array{"na", "n/a", "#n/a", "nan", "null"}, toLowerCase(cell)))
    return std::nullopt;
  throw makeCellError(column, "is not a number");
}

std::string CsvReader::normalizeDecimalComma(std::string_view cell) const {
  std::string text(cell);
  if (!cell.contains(',') || !parseNumber(cell)) return text;
  if (has_read_decimal_comma_ ||
      (separator_ == ';' && detectNumberFormat().has_decimal_comma && !detectNumberFormat().has_decimal_point))
    std::ranges::replace(text, ',', '.');
  return text;
}

double CsvReader::getRequiredNumber(Column column) const {
  if (const auto value = getNumber(column)) return *value;
  throw makeCellError(column, "is not a number");
}

int CsvReader::getRequiredInteger(Column column) const {
  const double value = getRequiredNumber(column);
  if (value != std::floor(value) || std::abs(value) > 2e9)
    throw makeCellError(column, "is not an integer from -2e9 to 2e9");
  return static_cast<int>(value);
}

bool CsvReader::getBool(Column column) const {
  const std::string lowercase_cell = toLowerCase(getText(column));
  if (std::ranges::contains(std::array{"1", "true", "yes"}, lowercase_cell)) return true;
  if (std::ranges::contains(std::array{"", "0", "false", "no"}, lowercase_cell)) return false;
  if (const auto value = parseNumber(lowercase_cell); value == 0 || value == 1) return value == 1;
  throw makeCellError(column, "must be 1 or 0");
}

std::string CsvReader::formatLocation() const {
  return std::format("{}, line {}", line_reader_.getPath().string(), row_line_number_);
}

Error CsvReader::makeCellError(Column column, std::string_view reason) const {
  const std::string_view cell = getRequiredText(column);
  return Error("{}: {} \"{}\" {}", formatLocation(), normalized_names_.at(*column), cell, reason);
}

}  // namespace gazewright::inline core
