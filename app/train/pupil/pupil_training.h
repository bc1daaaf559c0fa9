#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/nn/network.h"
#include "tracker/pupil/confidence.h"

namespace gazewright::train {

struct PupilTrainingOptions {
  Path real_image_directory;                         // Contains labels.csv; empty to use only synthetic eyes.
  std::vector<std::string> held_out_subjects{"52"};  // Their images are reserved for evaluation.
  int image_count = 80'000;                          // Each takes 26 kB of memory.
  int step_count = 50'000;

  void validate() const;
};

struct PupilNetworks {
  nn::Network finder;
  nn::Network refiner;
  nn::Network edge_regressor;
};

// Trains the networks from random weights, with fixed seeds. Calls `on_progress` with a line of text after each stage.
[[nodiscard]] PupilNetworks trainPupilNetworks(const PupilTrainingOptions& options,
                                               const std::function<void(const std::string&)>& on_progress);

// Fits the confidence model for the built-in networks on new examples, half of which are augmented real images.
[[nodiscard]] tracker::ConfidenceModel trainPupilConfidence(const PupilTrainingOptions& options);

}  // namespace gazewright::train
