#include "core/io/bids_paths.h"

#include <algorithm>
#include <filesystem>
#include <string>

#include "core/base/error.h"

namespace gazewright::inline core {

Path resolveBidsStimulusPath(const Path& root, std::string_view stim_file) {
  const Path canonical_root = std::filesystem::canonical(root);
  const auto is_inside = [&](const Path& relative_path) {
    std::error_code error;
    const Path target =
        std::filesystem::weakly_canonical((canonical_root / "stimuli" / relative_path).lexically_normal(), error);
    // A path that cannot be resolved, such as one that is too long, cannot be opened either.
    return error || std::ranges::mismatch(canonical_root, target).in1 == canonical_root.end();
  };
  // The import also tries backslashes as separators.
  std::string posix_name(stim_file);
  std::ranges::replace(posix_name, '\\', '/');
  if (!is_inside(stim_file) || !is_inside(posix_name)) {
    throw Error("stim_file \"{}\" is outside the dataset, expected a path inside {}", stim_file,
                (root / "stimuli").string());
  }
  return (root / "stimuli" / stim_file).lexically_normal();
}

}  // namespace gazewright::inline core
