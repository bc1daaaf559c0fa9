#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "analysis/aoi/visits.h"

namespace gazewright::analysis {

// The measures of one scanpath on one AOI. For those of reading, the AOIs' order in their image is the reading order.
struct AoiMeasures {
  std::size_t fixation_count = 0;
  std::size_t visit_count = 0;
  std::size_t revisit_count = 0;       // Returns after a fixation elsewhere; tracking loss alone is none.
  std::optional<double> dwell_ms = 0;  // The total time; nullopt if a fixation on the AOI has no duration.
  bool is_skipped = true;              // It was never fixated, or only after a later AOI.
  // The rest are nullopt if the AOI was never fixated, or if a time that they need is unknown.
  std::optional<std::size_t> first_fixation_index;
  std::optional<double> first_fixation_ms;
  std::optional<double> first_fixation_duration_ms;
  std::optional<double> first_run_ms;  // The fixations from first entering the AOI until leaving it.
  std::optional<double> go_past_ms;    // Those until a later AOI is entered, or the end. nullopt if `is_skipped`.

  // Returns the gaze duration of reading research.
  [[nodiscard]] std::optional<double> getFirstPassMs() const { return is_skipped ? std::nullopt : first_run_ms; }
};

// Returns `aoi_count` + 1 elements; the last is for the background.
[[nodiscard]] std::vector<AoiMeasures> measureAois(std::span<const Fixation> fixations, std::span<const Visit> visits,
                                                   std::size_t aoi_count);

// The part of a visit that lies in the time window, although its fixation began before it.
struct CarryOver {
  std::size_t object_index = 0;
  std::optional<double> onset_ms;
  double dwell_ms = 0;
};

// Here and below, `source` is that of `path`, or null for a model.
[[nodiscard]] std::vector<CarryOver> collectCarryOver(const ViewedImage& image, const Scanpath& path,
                                                      const ScanpathSource* source);

// Like measureAois(), with missing onsets estimated and the carry-over added to the dwell.
[[nodiscard]] std::vector<AoiMeasures> measurePathAois(const ViewedImage& image, const Scanpath& path,
                                                       std::span<const Visit> visits, const ScanpathSource* source);

// Returns the measures of the AOIs at the ascending, non-empty `aoi_indices`. Counts and dwell are their sums. The
// other measures are those of their union, which takes the position of the first in the reading order.
[[nodiscard]] AoiMeasures measureAoiGroup(const SelectedViewing& viewing, std::span<const Visit> visits,
                                          std::span<const std::size_t> aoi_indices);

// Returns the sum of the durations of `fixations`, or nullopt if any is unknown.
[[nodiscard]] std::optional<double> computeDwellMs(std::span<const Fixation> fixations);

}  // namespace gazewright::analysis
