#pragma once

#include <array>

#include "analysis/models/com/retina.h"
#include "analysis/models/com/segmentation.h"

namespace gazewright::analysis::com {

using EdgeFeatures = std::array<float, 512>;    // For re-centring and the hypothesis (Faisal et al. 4.3).
using ObjectFeatures = std::array<float, 168>;  // For recognition (4.4).

// The placement of a window on the retina. Zoom, rotation and mirroring are used only for training augmentation.
struct WindowPose {
  Point centre_px;
  double zoom = 1;  // Above 1, the window covers a larger area.
  double rotation_rad = 0;
  bool is_mirrored = false;

  // Converts `offset_px` from retina axes to window axes.
  [[nodiscard]] Point toWindowOffset(Point offset_px) const;
};

// The input region of the recognition module.
struct ObjectRegion {
  Point centre_px;
  std::optional<Cluster> cluster;  // Empty if no object-sized cluster is nearby.

  [[nodiscard]] double getAreaPx() const { return cluster ? cluster->area_px : 0; }
};

// Extracts the re-centring and recognition windows from a retina, and computes their features.
class FeatureExtractor {
 public:
  // `side_px` is the side of the recognition window, in retina pixels.
  FeatureExtractor(const cv::Mat3b& rgb, double side_px);

  [[nodiscard]] const Segmentation& getSegmentation() const { return segmentation_; }
  // Returns the side of the re-centring window, in retina pixels.
  [[nodiscard]] double getRecentringSidePx() const;

  // Returns the cluster at or near `point_px` with its centroid, or `point_px` without a cluster.
  [[nodiscard]] ObjectRegion findRegionAt(Point point_px) const;

  // Returns the magnitudes of horizontal and vertical Gabor responses on a 16 x 16 grid in a 50 x 50 grey window.
  [[nodiscard]] EdgeFeatures computeEdgeFeatures(const WindowPose& pose) const;
  // Returns the features of a 70 x 70 colour window masked by `cluster`: hue in four directions, and first- and
  // second-order Gabor responses in four orientations, each pooled by the 14 Gaussians of a 1 x 1, a 2 x 2 and a 3 x 3
  // grid. The paper's Gabor masks are as large as the grid cells. Ours are 7 x 7, and their response magnitude is
  // averaged over the cell, for robustness to shifts of 1 or 2 pixels.
  [[nodiscard]] ObjectFeatures computeObjectFeatures(const WindowPose& pose,
                                                     const std::optional<Cluster>& cluster) const;

 private:
  double side_px_;
  Segmentation segmentation_;
  cv::Mat1f grey_;    // At the resolution of the re-centring window.
  cv::Mat3f colour_;  // Intensity and chroma, at the resolution of the recognition window.
};

}  // namespace gazewright::analysis::com
