#pragma once

#include <string>
#include <vector>

#include "core/study/settings.h"

namespace gazewright::inline core {

struct MergedSettings {
  StudySettings settings;
  // The keys of study.toml that both sides changed to different values. `settings` has the edited value for each.
  std::vector<std::string> conflicting_keys;
};

// Applies the differences between `original` and `edited` to `stored`, key by key. An array, such as the screens, is
// one value.
[[nodiscard]] MergedSettings mergeSettings(const StudySettings& stored, const StudySettings& original,
                                           const StudySettings& edited);

}  // namespace gazewright::inline core
