#include "core/io/readers/column_mapping.h"

#include <format>

#include "core/base/csv_reader.h"
#include "core/base/line_reader.h"

namespace gazewright::inline core {

void ColumnMapping::applyAssignment(std::string_view assignment) {
  const std::size_t equals_index = assignment.find('=');
  if (equals_index == std::string_view::npos)
    throw Error("the mapping \"{}\" must have the form KEY=VALUE", assignment);
  const std::string key = toLowerCase(trimWhitespace(assignment.substr(0, equals_index)));
  const std::string_view value = trimWhitespace(assignment.substr(equals_index + 1));
  if (key == "time_unit") {
    time_unit = kTimeUnits.parse(value, key);
  } else if (key == "duration_unit") {
    duration_unit = kTimeUnits.parse(value, key);
  } else if (key == "position_unit") {
    position_unit = kPositionUnits.parse(value, key);
  } else if (key == "origin") {
    origin = kOrigins.parse(value, key);
  } else if (key == "lost") {
    lost_sentinel = value;
  } else if (key == "pupil_unit") {
    pupil_unit = kPupilUnits.parse(value, key);
  } else if (key == "rate_hz") {
    const std::optional<double> rate = parseNumber(value);
    requireOption(value == kNone || (rate >= 1 && rate <= 20'000), key, value, "must be a number from 1 to 20000");
    rate_hz = rate;
  } else {
    columns[kColumnRoles.parse(
        key, "a key other than time_unit, duration_unit, position_unit, pupil_unit, origin, lost and rate_hz")] = value;
  }
}

std::optional<Point> ColumnMapping::parseLostPosition() const {
  const std::string_view text = lost_sentinel;
  const std::size_t slash_index = text.find('/');
  const auto x = parseNumber(trimWhitespace(text.substr(0, slash_index)));
  const auto y = slash_index < text.size() ? parseNumber(trimWhitespace(text.substr(slash_index + 1))) : x;
  return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

ColumnMapping readColumnMapping(const Path& path) {
  ColumnMapping mapping;
  for (LineReader line_reader(path); const auto line = line_reader.readLine();) {
    if (trimWhitespace(*line).empty() || trimWhitespace(*line).starts_with('#')) continue;
    prefixErrors(line_reader.formatLocation(), [&] { mapping.applyAssignment(convertToUtf8(*line)); });
  }
  return mapping;
}

void writeColumnMapping(const Path& path, const ColumnMapping& mapping) {
  std::string text = "# A column mapping, for `gazewright import --mapping`.\n";
  const auto append_entry = [&](std::string_view key, std::string_view value) {
    text += std::format("{} = {}\n", key, value);
  };
  for (const auto& [role, column] : mapping.columns) append_entry(kColumnRoles[role], column);
  if (mapping.time_unit) append_entry("time_unit", kTimeUnits[*mapping.time_unit]);
  if (mapping.duration_unit) append_entry("duration_unit", kTimeUnits[*mapping.duration_unit]);
  if (mapping.position_unit) append_entry("position_unit", kPositionUnits[*mapping.position_unit]);
  if (mapping.origin) append_entry("origin", kOrigins[*mapping.origin]);
  if (!mapping.lost_sentinel.empty()) append_entry("lost", mapping.lost_sentinel);
  if (mapping.rate_hz) append_entry("rate_hz", formatValue(*mapping.rate_hz));
  if (mapping.pupil_unit) append_entry("pupil_unit", kPupilUnits[*mapping.pupil_unit]);
  writeAtomically(path, text);
}

}  // namespace gazewright::inline core
