#pragma once

#include <cstddef>
#include <optional>

#include "analysis/aoi/aoi_selector.h"
#include "analysis/aoi/visits.h"
#include "core/base/enum_names.h"

namespace gazewright::analysis {

// The event at time 0 of a time course. Onset and Offset are the screen's. Response is the first one in the trial from
// that screen on.
enum class TimeOrigin { Onset, Response, Offset };
inline constexpr EnumNames<TimeOrigin, 3> kTimeOrigins{{"onset", "response", "offset"}};

// The preprocessing of pupil size, in this order.
struct PupilOptions {
  double blink_padding_ms = 100;   // Removed on both sides of a blink, where the lid covers part of the pupil.
  double max_gap_ms = 750;         // A longer gap, without its padding, is not interpolated.
  double smoothing_ms = 50;        // The width of a centred moving average; 0 for none.
  double baseline_from_ms = -200;  // Relative to the screen's onset, also for TimeOrigin::Response.
  double baseline_to_ms = 0;
  double max_missing_fraction = 0.5;  // Of the time course, before interpolation. A trial with more is excluded.

  void validate() const;
  friend bool operator==(const PupilOptions&, const PupilOptions&) = default;
};

struct TimeCourseOptions {
  static constexpr std::size_t kMaxBinCount = 20'000;

  double bin_ms = 50;
  TimeOrigin origin = TimeOrigin::Onset;
  std::optional<double> span_ms;   // The maximum distance from the origin. nullopt for the longest viewing.
  Level level = Level::Object;     // Of the looks, unless `aoi` is set.
  std::optional<AoiSelector> aoi;  // Gives a single series of looks.
  PupilOptions pupil;

  void validate() const;
  friend bool operator==(const TimeCourseOptions&, const TimeCourseOptions&) = default;
};

}  // namespace gazewright::analysis
