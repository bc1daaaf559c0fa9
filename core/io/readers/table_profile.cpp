#include "core/io/readers/table_profile.h"

#include <algorithm>
#include <ranges>
#include <string>

#include "core/io/readers/table_columns.h"
#include "core/io/readers/timestamp_parser.h"

namespace gazewright::inline core {
namespace {

// Also accepts thousands separators beside a decimal separator. The reader validates them later.
std::optional<double> parseGroupedNumber(std::string_view cell) {
  std::string text(cell);
  if (text.contains(',') && text.contains('.')) std::erase(text, text.rfind(',') < text.rfind('.') ? ',' : '.');
  return parseNumber(text);
}

}  // namespace

std::vector<double> ColumnProfile::getValues() const {
  std::vector<double> values;
  for (const std::optional<double>& number : numbers) {
    if (number) values.push_back(*number);
  }
  return values;
}

std::vector<double> ColumnProfile::computePositiveSteps() const {
  const std::vector<double> values = getValues();
  std::vector<double> steps;
  for (const auto& [previous, current] : values | std::views::pairwise) {
    if (current > previous) steps.push_back(current - previous);
  }
  return steps;
}

double ColumnProfile::computeRepeatFraction() const {
  const std::vector<double> values = getValues();
  double repeat_count = 0;
  for (const auto& [previous, current] : values | std::views::pairwise) repeat_count += current == previous ? 1 : 0;
  return values.size() < 2 ? 0 : repeat_count / static_cast<double>(values.size() - 1);
}

std::vector<ColumnProfile> readColumnProfiles(CsvReader& table) {
  constexpr std::size_t kMaxRows = 2000;
  constexpr std::size_t kMaxCells = 200'000;
  std::vector<ColumnProfile> profiles(table.getHeader().size());
  std::vector<TimestampParser> parsers(profiles.size());
  for (std::size_t row = 0; row < kMaxRows && row * profiles.size() < kMaxCells && table.readRow(); ++row) {
    for (std::size_t column_index = 0; column_index < profiles.size(); ++column_index) {
      ColumnProfile& profile = profiles[column_index];
      const std::string_view cell = table.getText(column_index);
      const std::optional<double> timestamp_ms = parsers[column_index].parseMs(cell);
      profile.has_timestamps = profile.has_timestamps || timestamp_ms;
      profile.numbers.push_back(timestamp_ms ? timestamp_ms : parseGroupedNumber(cell));
      if (!profile.numbers.back() && !isMissingCell(cell)) profile.text_rows.push_back(row);
    }
  }
  return profiles;
}

}  // namespace gazewright::inline core
