#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

namespace gazewright::analysis::com {

// A Gaussian model of one class's features, with a few principal axes and isotropic noise in all other directions. It
// detects out-of-distribution inputs, which a perceptron would still classify.
struct NoveltyDetector {
  static constexpr int kAxisCount = 24;

  cv::Mat1f mean;                  // One row.
  cv::Mat1f scale;                 // One row. Normalises the noise variance to 1.
  cv::Mat1f axes;                  // kAxisCount rows, each of norm sqrt(1 - noise / eigenvalue).
  float max_squared_distance = 1;  // Threshold for class membership.
  float min_area_px = 0;           // Smaller clusters are rejected.

  // `examples` has a feature row, and `areas_px` a cluster area, for each example; at least one is required. The
  // distance threshold widens as `object_count`, the number of distinct objects, decreases.
  [[nodiscard]] static NoveltyDetector fitToExamples(const cv::Mat1f& examples, std::vector<double> areas_px,
                                                     double object_count);

  // Returns the squared Mahalanobis distance of `features`.
  [[nodiscard]] double computeSquaredDistance(std::span<const float> features) const;
  // Returns a value above 1 if `features` are not of this class.
  [[nodiscard]] double computeNovelty(std::span<const float> features) const {
    return computeSquaredDistance(features) / max_squared_distance;
  }
};

}  // namespace gazewright::analysis::com
