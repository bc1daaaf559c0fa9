#pragma once

#include "analysis/models/com/com_parameters.h"
#include "analysis/models/com/training_data.h"

namespace gazewright::analysis::com {

// Trains the three networks, then fits the combination matrix and a novelty detector per class. `training_data` must
// have at least one example for each network.
[[nodiscard]] ComParameters trainParameters(const TrainingData& training_data, const SamplingOptions& sampling,
                                            const Random& random, const Progress& progress);

struct FittedPreference {
  SaccadePreference preference;
  std::size_t saccade_count = 0;
  bool is_default = true;  // True if `saccade_count` was too small to fit.
};

// Fits the amplitudes of the saccades within `images`. Skips scanpaths without px_per_degree.
[[nodiscard]] FittedPreference fitSaccadePreference(std::span<const ViewedImage> images);

}  // namespace gazewright::analysis::com
