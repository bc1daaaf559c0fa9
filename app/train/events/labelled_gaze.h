#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"
#include "core/gaze/events/event_parser.h"

namespace gazewright::train::events {

// A recording with fixations labelled by human coders.
struct LabelledTrial {
  static constexpr int kFixation = 1;

  std::string name;
  double px_per_degree = 0;
  std::vector<GazeSample> samples;
  std::vector<std::vector<int>> labels;  // Indexed by [coder][sample].
};

inline constexpr std::array<std::string_view, 3> kLabelledRates{"native", "60hz", "60hz_noise"};

// Reads geometry.json and the files TRIAL.RATE.csv in `directory`, sorted by name. Each has one label_CODER column per
// coder.
[[nodiscard]] std::vector<LabelledTrial> readLabelledTrials(const Path& directory, std::string_view rate);

// Returns Cohen's kappa for fixation versus non-fixation over the samples of all `trials`, averaged over coders.
[[nodiscard]] double computeMeanKappa(const std::vector<LabelledTrial>& trials,
                                      const std::function<std::vector<GazeEvent>(const LabelledTrial&)>& parse_trial);

}  // namespace gazewright::train::events
