#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/io/readers/column_mapping.h"

namespace gazewright::inline core {

// Counts positions that contradict the defaults: pixel units, a top-left origin and no sentinel for lost samples.
class CoordinateHeuristics {
 public:
  void addPosition(Eye eye, Point position);
  void appendMissingParameters(const ColumnMapping& mapping, bool has_samples,
                               std::vector<MissingParameter>& missing_parameters) const;

 private:
  struct Occurrences {
    std::size_t count = 0;
    std::size_t run_count = 0;
  };
  using Repetitions = std::map<std::pair<double, double>, Occurrences>;

  [[nodiscard]] const Repetitions::value_type* findSentinel(const ColumnMapping& mapping, bool has_samples) const;

  std::size_t position_count_ = 0;
  std::size_t fraction_count_ = 0;  // Both magnitudes are at most 2.
  std::size_t degree_count_ = 0;    // Both magnitudes are at most 30.
  std::size_t negative_count_ = 0;
  Repetitions repetitions_;  // The most frequent of the positions that repeat or that look like a sentinel.
  std::array<std::optional<Point>, 3> previous_positions_;  // Indexed by Eye.
  std::array<std::size_t, 3> run_lengths_{};
};

// Returns the origin that `mapping` names, or else the default for its position unit.
[[nodiscard]] Origin resolveOrigin(const ColumnMapping& mapping);

}  // namespace gazewright::inline core
