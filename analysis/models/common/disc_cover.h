#pragma once

#include "analysis/models/common/saliency_map.h"

namespace gazewright::analysis {

// Maximum coverage: positions discs on a non-negative map to maximise the covered mass.
class DiscCover {
 public:
  DiscCover(SaliencyMap mass, double radius_px);

  // Returns, for each cell, the uncovered mass within a disc centred on it.
  [[nodiscard]] cv::Mat1f getGainMap() const;

  // Adds the disc with the largest gain until there are `count` or no mass remains. Returns all disc centres.
  std::vector<Point> selectGreedily(std::size_t count);
  // Moves each disc to its optimum given the others until convergence, then orders the discs by marginal gain.
  void refineByLocalSearch();

 private:
  void updateCoverage(cv::Point centre, int delta);
  void addGain(cv::Point cell, double mass);
  [[nodiscard]] cv::Point findBestCell() const;

  SaliencyMap mass_;
  double radius_px_;
  double min_gain_;
  std::vector<int> half_widths_;  // Per disc row, from the centre outwards.
  cv::Mat1d gain_;
  cv::Mat1i cover_counts_;
  std::vector<cv::Point> centres_;
};

// Returns `count` points: the seven whose 2-degree discs jointly cover the most of `density`, then greedy additions.
// The points repeat once all mass is covered.
[[nodiscard]] std::vector<Point> computeBestCover(const SaliencyMap& density, double px_per_degree, std::size_t count);

}  // namespace gazewright::analysis
