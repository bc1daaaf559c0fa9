#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "core/geometry/point.h"

namespace gazewright::analysis::com {

// A connected component of the foreground.
struct Cluster {
  int label = 0;
  cv::Rect bounds;
  Point centroid_px;
  double area_px = 0;
};

// Segments a retina into background and clusters (Faisal et al. 4.4). The paper sets the background colour manually.
// Here it is the image's modal chroma at any intensity, so shadows are background. Colourless objects (glass, steel)
// are detected by their thin highlights, and dark grey objects by their sharp edges.
class Segmentation {
 public:
  // `window_px` is the side of the recognition window, about twice the median object size.
  Segmentation(const cv::Mat3b& rgb, double window_px);

  // 0 for the background.
  [[nodiscard]] const cv::Mat1i& getLabels() const { return labels_; }
  // Returns the fraction of pixels that are background and not in deep shadow.
  [[nodiscard]] double getBackgroundFraction() const { return background_fraction_; }
  // Returns the cluster at `point_px`, or else the nearest within `radius_px`, or nullopt.
  [[nodiscard]] std::optional<Cluster> findNearestCluster(Point point_px, int radius_px) const;

 private:
  cv::Mat1i labels_;
  std::vector<Cluster> clusters_;  // Label k is at index k - 1.
  double background_fraction_ = 0;
};

}  // namespace gazewright::analysis::com
