#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/evaluation/time_course.h"

// Puts viewings on the common time axis of a time course.
namespace gazewright::analysis {

struct AlignedViewing {
  SelectedViewing viewing;
  double origin_ms = 0;  // From the screen's onset.
  Interval interval;     // The data that counts, relative to the origin. It may be empty.
};

struct Alignment {
  std::vector<AlignedViewing> viewings;
  std::vector<std::string> warnings;
};

// How far the data of a viewing extends: a pupil size is also measured on the trial's later screens.
enum class DataExtent { Screen, Trial };

// Aligns the included viewings of `selection` to `options.origin`, within its time window and `options.span_ms`. Leaves
// out those without that event. With DataExtent::Trial, an interval passes the screen's end only to reach the response
// or `span_ms`.
[[nodiscard]] Alignment alignViewings(const Selection& selection, const TimeCourseOptions& options, DataExtent extent);

// Returns the bins that cover the intervals of `viewings`. Throws Error if there are too many.
[[nodiscard]] TimeBins makeTimeBins(std::span<const AlignedViewing> viewings, const TimeCourseOptions& options);

// Returns the fixations of `viewing`, with the one that began before the screen and with missing onsets estimated.
[[nodiscard]] std::vector<Fixation> getTimedFixations(const SelectedViewing& viewing);

}  // namespace gazewright::analysis
