#pragma once

#include "app/train/events/labelled_gaze.h"
#include "app/train/events/training_set.h"
#include "core/base/table.h"
#include "core/nn/network.h"

namespace gazewright::train::events {

// Returns a network for FixationClassifier that minimises the cross-entropy on random windows of `training_set`.
[[nodiscard]] nn::Network trainFixationClassifier(const FixationTrainingSet& training_set, int step_count,
                                                  Random random);

// Trains on simulated subjects and on `trials`, each recorded by many simulated trackers.
[[nodiscard]] nn::Network trainOnTrials(const std::vector<LabelledTrial>& trials);

// Returns the kappa on held-out subjects of the labelled trials in `directory`, at each of kLabelledRates.
[[nodiscard]] Table crossValidate(const Path& directory);

}  // namespace gazewright::train::events
