#pragma once

#include <span>
#include <string>

#include "experiment/display/input_event.h"

namespace gazewright::experiment {

// Returns the operator's command that `input` stands for, or else `input`. Esc and a command key with Ctrl always act.
// Without Ctrl, none of `subject_keys` acts, and if there are any, the other keys act only while `has_prompt`, so that
// a subject who misses a key cannot pause or skip.
[[nodiscard]] InputEvent convertOperatorKey(InputEvent input, std::span<const std::string> subject_keys,
                                            bool has_prompt);

// Returns a line for the operator's prompts that lists the command keys among `subject_keys`, or an empty string.
[[nodiscard]] std::string formatOperatorKeyHint(std::span<const std::string> subject_keys);

}  // namespace gazewright::experiment
