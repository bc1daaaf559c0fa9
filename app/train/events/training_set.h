#pragma once

#include <vector>

#include "app/train/events/labelled_trace.h"

namespace gazewright::train::events {

// The bins that the adaptive detector classifies, with all series concatenated.
struct FixationTrainingSet {
  static constexpr float kNoTarget = -1;  // Marks the margins of a series.

  std::vector<float> features;  // BinFeatures::kFeatureCount values per target.
  std::vector<float> targets;   // The mean fixation probability of each bin.

  void addTrace(const LabelledTrace& trace);
};

}  // namespace gazewright::train::events
