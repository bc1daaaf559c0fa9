#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/study/settings.h"
#include "core/study/trial_list.h"

namespace gazewright::experiment {

inline constexpr std::size_t kMaxPlannedTrialCount = 100'000;

// Returns whether a subject with `list` sees `trial`. A trial without a list is in every list.
[[nodiscard]] bool isInList(const Trial& trial, const std::string& list);

// Throws the DesignError that `makeTrialPlan` would throw, without making a plan.
void validateTrialOrder(std::span<const Trial> trials, const ProtocolSettings& protocol, const std::string& list);

// Returns the trials of one session in presentation order: those of `list` and those without a list, block by block.
// Each block has its practice trials in file order, followed by each repetition of its other trials, shuffled if the
// protocol says so. Throws DesignError if no order meets `protocol.max_run_length`.
[[nodiscard]] std::vector<Trial> makeTrialPlan(std::span<const Trial> trials, const ProtocolSettings& protocol,
                                               std::uint64_t seed, const std::string& list = {});

// Returns the entry of `protocol.blocks` whose block starts at `plan[trial_index]`, or nullptr.
[[nodiscard]] const BlockSpec* findStartingBlock(const ProtocolSettings& protocol, std::span<const Trial> plan,
                                                 std::size_t trial_index);

}  // namespace gazewright::experiment
