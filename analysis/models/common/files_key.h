#pragma once

#include "core/base/cache.h"
#include "core/base/files.h"

namespace gazewright::analysis {

// Returns a key of the name, size and modification time of the file at `path`, or of each file below that directory.
[[nodiscard]] CacheKey computeFilesKey(const Path& path);

}  // namespace gazewright::analysis
