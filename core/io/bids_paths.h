#pragma once

#include <string_view>

#include "core/base/files.h"

namespace gazewright::inline core {

// Returns the path of `stim_file` in the stimuli directory of the dataset at `root`. The file need not exist. Throws
// Error if the path leads outside the dataset, directly or through a symbolic link.
[[nodiscard]] Path resolveBidsStimulusPath(const Path& root, std::string_view stim_file);

}  // namespace gazewright::inline core
