#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/gaze/pupil_unit.h"
#include "core/io/readers/recording.h"

namespace gazewright::inline core {

enum class TimeUnit { Seconds, Milliseconds, Microseconds, Nanoseconds };
inline constexpr EnumNames<TimeUnit, 4> kTimeUnits{{"s", "ms", "us", "ns"}};

[[nodiscard]] constexpr double toMilliseconds(double time, TimeUnit unit) {
  if (unit == TimeUnit::Seconds) return time * 1000;
  return time / std::array{1.0, 1.0, 1e3, 1e6}[static_cast<std::size_t>(unit)];
}

// The meaning of a column. A table with `Duration` or `End` lists fixations, and `Time` is then the fixation onset.
enum class ColumnRole {
  Time,
  X,
  Y,
  LeftX,
  LeftY,
  RightX,
  RightY,
  Pupil,
  Valid,
  Duration,
  End,
  Subject,
  Trial,
  Image,
  Message,
  LeftPupil,
  RightPupil,
  LeftValid,
  RightValid,
  Sitting,
  EyeLabel  // L or R, in a table with a row for each eye.
};
inline constexpr EnumNames<ColumnRole, 21> kColumnRoles{
    {"time",    "x",          "y",           "left_x",     "left_y",      "right_x", "right_y",
     "pupil",   "valid",      "duration",    "end",        "subject",     "trial",   "image",
     "message", "left_pupil", "right_pupil", "left_valid", "right_valid", "sitting", "eye"}};

// Describes a table of samples or fixations. Unset members are inferred from the column names where possible.
struct ColumnMapping {
  static constexpr std::string_view kNone = "none";  // Disables a column or `lost_sentinel`.

  std::map<ColumnRole, std::string> columns;  // Column names, or 1-based numbers in a headerless table.
  std::optional<TimeUnit> time_unit;
  std::optional<TimeUnit> duration_unit;
  std::optional<PositionUnit> position_unit;
  std::optional<Origin> origin;
  // The value of both x and y in a lost sample, or the pair "X/Y", besides empty, NA and NaN.
  std::string lost_sentinel;
  std::optional<double> rate_hz;  // For a table of samples without a time column.
  std::optional<PupilUnit> pupil_unit;

  // Parses `assignment` as "KEY=VALUE". KEY is a role name, time_unit, duration_unit, position_unit, pupil_unit,
  // origin, lost or rate_hz.
  void applyAssignment(std::string_view assignment);
  // Returns nullopt if `lost_sentinel` is not a number or a pair of numbers.
  [[nodiscard]] std::optional<Point> parseLostPosition() const;
  friend bool operator==(const ColumnMapping&, const ColumnMapping&) = default;
};

// A mapping file is text with one `KEY = VALUE` per line.
[[nodiscard]] ColumnMapping readColumnMapping(const Path& path);
void writeColumnMapping(const Path& path, const ColumnMapping& mapping);

}  // namespace gazewright::inline core
