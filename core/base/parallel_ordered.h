#pragma once

#include <algorithm>

#include "core/base/progress.h"

namespace gazewright::inline core {

// Calls `produce` in parallel for each index in [0, `count`), and passes the results to `consume` in index order on the
// calling thread. Buffers at most `batch_size` results.
void parallelMapOrdered(std::size_t count, std::size_t batch_size, const auto& produce, const auto& consume,
                        const Progress& progress) {
  const auto to_fraction = [count](std::size_t completed_count) {
    return static_cast<double>(completed_count) / static_cast<double>(count);
  };
  for (std::size_t begin = 0; begin < count; begin += batch_size) {
    const std::size_t end = std::min(begin + batch_size, count);
    const auto produce_in_batch = [&](std::size_t index) { return produce(begin + index); };
    for (auto& result :
         parallelMap(end - begin, produce_in_batch, progress.makeSubrange(to_fraction(begin), to_fraction(end))))
      consume(std::move(result));
  }
}

}  // namespace gazewright::inline core
