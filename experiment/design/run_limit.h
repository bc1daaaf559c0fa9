#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"

// Random orders in which no condition occurs more than `max_run_length` times in a row. `conditions[i]` is the
// condition of item i, an index from 0. The order consists of `pass_count` passes, each a permutation of all items.
namespace gazewright::experiment {

// Returns the condition that has too many items for any such order, or nullopt if an order exists.
[[nodiscard]] std::optional<std::size_t> findExcessiveCondition(std::span<const std::size_t> conditions,
                                                                std::size_t pass_count, std::size_t max_run_length);

// Returns the item indices of all passes. `findExcessiveCondition` must return nullopt for the same arguments.
[[nodiscard]] std::vector<std::size_t> shuffleWithRunLimit(std::span<const std::size_t> conditions,
                                                           std::size_t pass_count, std::size_t max_run_length,
                                                           Random& random);

}  // namespace gazewright::experiment
