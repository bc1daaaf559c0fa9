#pragma once

#include <span>

#include "core/base/files.h"
#include "core/base/progress.h"

namespace gazewright::inline core {

struct Hdf5TableRequest {
  std::string dataset;  // The absolute path of a one-dimensional compound dataset.
  std::string columns;  // Comma-separated member names, of which absent ones are skipped. Empty for all members.
};

// Writes each requested table that exists to `directory` as NAME.tsv, where NAME is the last component of its path.
// libhdf5 can crash or hang on a corrupt file, so it runs in a child process; any failure there throws Error.
void extractHdf5Tables(const Path& path, std::span<const Hdf5TableRequest> requests, const Path& directory,
                       const Progress& progress);

}  // namespace gazewright::inline core
