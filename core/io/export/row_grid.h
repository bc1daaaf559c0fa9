#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gazewright::inline core {

// The equidistant rows of a table that holds samples with pauses.
struct RowGrid {
  double rate_hz = 0;
  std::vector<std::size_t> padding_counts;  // The number of padding rows before each sample.
};

// Returns the grid for the non-empty, non-decreasing `times_ms`. The rate is measured between the pauses, so it is not
// biased by them or by rounded timestamps. Throws Error if the pauses need more than 50 million rows.
[[nodiscard]] RowGrid computeRowGrid(std::span<const double> times_ms);

}  // namespace gazewright::inline core
