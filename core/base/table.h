#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace gazewright::inline core {

// A missing value, a count, a measurement or text.
struct Cell {
  std::variant<std::monostate, std::int64_t, double, std::string> value;

  Cell() = default;
  Cell(std::integral auto count) : value(static_cast<std::int64_t>(count)) {}
  Cell(double measurement) : value(measurement) {}
  Cell(std::string_view text) : value(std::string(text)) {}
  Cell(const char* text) : value(std::string(text)) {}
  Cell(std::string text) : value(std::move(text)) {}
  template <typename Value>
  Cell(const std::optional<Value>& optional_value) : Cell(optional_value ? Cell(*optional_value) : Cell()) {}

  friend bool operator==(const Cell&, const Cell&) = default;
};

struct Unit {
  std::string_view name_suffix;
  std::string_view symbol;
  int decimal_count = 3;  // Displayed for magnitudes below 100.

  friend bool operator==(const Unit&, const Unit&) = default;
};

inline constexpr Unit kMilliseconds{"_ms", "ms", 1};
inline constexpr Unit kPixels{"_px", "px", 1};
inline constexpr Unit kDegrees{"_deg", "°"};
inline constexpr Unit kBits{"_bits", "bits"};

struct Column {
  std::string name;  // The CSV header.
  Unit unit;
  std::string label;             // The displayed title, without the unit.
  std::string_view description;  // The tool tip and codebook text. Must have static storage duration.

  // Appends the suffix of `column_unit` to `stem` for the name. The label is `stem` with spaces for underscores.
  Column(std::string_view stem, Unit column_unit, std::string_view column_description = {})
      : name(std::string(stem).append(column_unit.name_suffix)),
        unit(column_unit),
        label(stem),
        description(column_description) {
    std::ranges::replace(label, '_', ' ');
  }
  Column(const char* column_name, const char* column_description = "")
      : Column(column_name, Unit(), column_description) {}
  explicit Column(std::string_view column_name) : Column(column_name, Unit()) {}

  friend bool operator==(const Column&, const Column&) = default;
};

// Returns `columns` followed by a column for each of `names`. These are user data, so each is its own label.
[[nodiscard]] std::vector<Column> appendColumns(std::vector<Column> columns, const std::ranges::range auto& names) {
  for (const auto& name : names) columns.emplace_back(std::string_view(name)).label = name;
  return columns;
}

// Receives a table row by row, so that the producer is independent of whether it is displayed, stored or streamed.
class TableSink {
 public:
  virtual ~TableSink() = default;
  virtual void setHeader(const std::vector<Column>& header) = 0;
  virtual void appendRow(std::span<const Cell> cells) = 0;

  void addRow(std::initializer_list<Cell> cells) { appendRow(cells); }
};

struct Table final : TableSink {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;

  Table() = default;
  explicit Table(std::vector<Column> header) : columns(std::move(header)) {}

  void setHeader(const std::vector<Column>& header) override { columns = header; }
  void appendRow(std::span<const Cell> cells) override { rows.emplace_back(cells.begin(), cells.end()); }

  // Returns the element of the row `cells` in the column `column_name`, which must exist.
  [[nodiscard]] const Cell& getCell(const std::vector<Cell>& cells, std::string_view column_name) const {
    return cells.at(std::ranges::find(columns, column_name, &Column::name) - columns.begin());
  }

  void copyTo(TableSink& sink) const {
    sink.setHeader(columns);
    for (const auto& cells : rows) sink.appendRow(cells);
  }
};

}  // namespace gazewright::inline core
