#pragma once

#include <set>

#include "analysis/models/learned/readout.h"

namespace gazewright::analysis::learned {

// All model parameters except the network's.
struct Weights {
  std::string network_hash;  // Of the network used in fitting.
  Readout readout = kDefaultReadout;
  OculomotorBias oculomotor_bias;
  std::set<std::string> image_hashes;  // Of the training images.
  std::size_t simulated_subject_count = 0;
};

[[nodiscard]] Path getNetworkPath(const Path& directory);
[[nodiscard]] Path getWeightsPath(const Path& directory);

[[nodiscard]] const Ensemble& getBuiltinEnsemble();
// Its `image_hashes` identify the network's training images.
[[nodiscard]] const Weights& getBuiltinWeights();

// Returns nullopt if `directory` has no weights file. Throws Error if the file is corrupt, or its `network_hash` is not
// that of the built-in network.
[[nodiscard]] std::optional<Weights> loadFittedWeights(const Path& directory);
void writeWeights(const Path& directory, const Weights& weights);

}  // namespace gazewright::analysis::learned
