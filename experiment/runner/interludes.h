#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/study/settings.h"

namespace gazewright::experiment {

// A step between two trials.
struct Interlude {
  enum class Kind { Instructions, Break, Recalibration };

  Kind kind = Kind::Instructions;
  std::string text;

  friend bool operator==(const Interlude&, const Interlude&) = default;
};

// Returns the steps that precede `plan[trial_index]`, in order. `instructed_index` is the last trial whose steps this
// run has completed, or nullopt at its start, where the general instructions and those of the current block are due.
// The trials between the two were skipped.
[[nodiscard]] std::vector<Interlude> planInterludes(const ProtocolSettings& protocol, std::span<const Trial> plan,
                                                    std::size_t trial_index,
                                                    std::optional<std::size_t> instructed_index);

}  // namespace gazewright::experiment
