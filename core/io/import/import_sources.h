#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/io/import/import.h"

namespace gazewright::inline core {

// Input paths, classified by source type.
struct ImportSources {
  std::vector<Path> datasets;              // Directories, or tables of fixations on the images of the study.
  std::vector<Path> native_bids_datasets;  // Written by exportBids, with session records.
  std::vector<Path> recordings;            // Files.
  std::vector<std::string> warnings;
};

// Searches directories that are not datasets recursively for recordings. Throws Error if such a directory has none.
// A table with the columns of a dataset is one if the study exists and `options` describe no recording.
[[nodiscard]] ImportSources findImportSources(const Path& study_directory, std::span<const Path> paths,
                                              const ImportOptions& options);

}  // namespace gazewright::inline core
