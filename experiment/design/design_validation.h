#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/study/design_problem.h"
#include "core/study/study.h"

namespace gazewright::experiment {

// Returns the stimulus with the given file name, or nullptr if it does not exist.
using StimulusLookup = std::function<const Stimulus*(const std::string&)>;

// Returns up to `max_count` reasons why the design cannot run: invalid settings, screens and cells, missing columns,
// images and AOIs, images of one screen that differ in size, and an impossible run limit. It covers the preset tasks
// too, and does not read files. If `find_stimulus` is empty, images and AOIs are not checked.
[[nodiscard]] std::vector<DesignProblem> findDesignProblems(const ProtocolSettings& protocol,
                                                            std::span<const Trial> trials,
                                                            const StimulusLookup& find_stimulus,
                                                            std::size_t max_count = 200);

// Throws an Error that names the file and the first problems if `findDesignProblems` finds any in `study.stimuli`.
void requireValidDesign(const Study& study, std::span<const Trial> trials, const ProtocolSettings& protocol);

// Like `requireValidDesign`, for the remaining trials of a session's plan: the order and the blocks are not checked.
void requireValidTrials(const Study& study, std::span<const Trial> planned_trials, const ProtocolSettings& protocol);

}  // namespace gazewright::experiment
