#pragma once

#include "analysis/models/com/class_groups.h"
#include "analysis/models/com/perceptron.h"
#include "analysis/models/com/retina.h"
#include "analysis/selection/selection.h"

namespace gazewright::analysis::com {

// Training examples for the three networks.
struct TrainingData {
  Examples recentring;
  Examples hypothesis;
  Examples recognition;
  cv::Mat1i hypothesis_classes;    // Class index per hypothesis example; -1 for background.
  cv::Mat1f region_areas_px;       // Per recognition example.
  cv::Mat1f background_fractions;  // Per image and lighting.

  // The row counts of `recentring`, `hypothesis`, `recognition` and `background_fractions`.
  using RowCounts = std::array<int, 4>;
  [[nodiscard]] RowCounts getRowCounts() const;
  // Returns a view of the first `row_counts` rows, without copying.
  [[nodiscard]] TrainingData sliceFirstRows(const RowCounts& row_counts) const;

  void append(const TrainingData& other);
};

struct SamplingOptions {
  const ClassGroups* groups = nullptr;
  double window_px = 0;
  double samples_per_object = 1;  // On average.
};

// Samples windows at random positions on each AOI that has a class, and on the background, with random lighting, scale
// and rotation.
[[nodiscard]] TrainingData sampleTrainingData(const Retina& retina, std::span<const Aoi> aois,
                                              const SamplingOptions& sampling, Random random);

}  // namespace gazewright::analysis::com
