#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/evaluation/time_course_options.h"
#include "core/gaze/gaze_sample.h"

namespace gazewright::analysis {

struct PupilSample {
  double time_ms = 0;
  std::optional<double> size;  // In the recording's unit.
  bool is_measured = false;    // False for a lost, padded or interpolated sample.
};

struct PupilTrace {
  std::vector<PupilSample> samples;
  double interval_ms = 0;  // The median between samples.

  [[nodiscard]] std::span<const PupilSample> sliceSamples(Interval interval) const;
  // Returns nullopt if no sample in `interval` has a size.
  [[nodiscard]] std::optional<double> computeMeanSize(Interval interval) const;
  // Returns the fraction of `interval` that no measured sample covers.
  [[nodiscard]] double computeMissingFraction(Interval interval) const;
};

// A shorter gap is a dropout of the tracker, which is interpolated but not padded.
inline constexpr double kMinBlinkMs = 30;

// Pads the blinks of `gaze`, interpolates linearly across them, and smooths. A size of 0 or less is lost, as is the
// time between two samples that are further apart than usual. `gaze` must be sorted by time.
[[nodiscard]] PupilTrace preprocessPupil(std::span<const GazeSample> gaze, const PupilOptions& options);

}  // namespace gazewright::analysis
