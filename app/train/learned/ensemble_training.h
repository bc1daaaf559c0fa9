#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/base/table.h"

namespace gazewright::train::learned {

struct TrainingOptions {
  // Generic datasets, without the images in their validation.txt. The oculomotor bias is fitted to the first.
  std::vector<Path> dataset_directories;
  int batch_count = 15'000;  // Per ensemble member.
  std::uint64_t seed = 1;
  // Also holds out every fifth remaining image and scores on those, for model selection.
  bool use_hold_out = false;
  bool keeps_network = false;  // Fits only the oculomotor bias, for the built-in network.
};

// Writes the built-in weights to `output_directory`. Returns each dataset's scores on its held-out images, or on its
// training images without `use_hold_out`.
Table trainWeights(const TrainingOptions& options, const Path& output_directory, const Progress& progress = {});

}  // namespace gazewright::train::learned
