#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/study/settings.h"

namespace gazewright::experiment {

// The length of one session, for the longest list. It includes calibration, drift checks, instructions and breaks.
struct DurationEstimate {
  std::size_t trial_count = 0;  // With practice and repetitions.
  double typical_ms = 0;        // If responses take a third of their timeout.
  double max_ms = 0;            // If every timeout elapses. A screen without one counts with its typical duration.
};

// Screens with invalid values count as 0 ms.
[[nodiscard]] DurationEstimate estimateDuration(const ProtocolSettings& protocol, std::span<const Trial> trials);

struct DesignCell {
  std::vector<std::string> levels;  // One per column.
  std::size_t trial_count = 0;      // With repetitions, and without practice.

  friend bool operator==(const DesignCell&, const DesignCell&) = default;
};

// Returns the columns that look like factors: 2 to 12 levels that recur, and no image, key or AOI names. `list` is
// first.
[[nodiscard]] std::vector<std::string> suggestFactorColumns(const ProtocolSettings& protocol,
                                                            std::span<const Trial> trials);

// Returns each combination of the levels of `columns` in natural order, including those without trials unless there are
// more than 1000 combinations. A trial without a list counts for every list.
[[nodiscard]] std::vector<DesignCell> countTrialsPerCell(const ProtocolSettings& protocol,
                                                         std::span<const Trial> trials,
                                                         std::span<const std::string> columns);

}  // namespace gazewright::experiment
