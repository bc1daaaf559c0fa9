#pragma once

#include <algorithm>
#include <opencv2/core/types.hpp>

#include "core/geometry/point.h"

namespace gazewright::analysis {

// Returns the grid size for `cells_per_degree`, limited to one cell per pixel.
[[nodiscard]] inline cv::Size computeGridSize(Size image_px, double px_per_degree, double cells_per_degree) {
  constexpr double kMaxCellsPerSide = 1024;
  const double scale =
      std::min({1.0, cells_per_degree / px_per_degree, kMaxCellsPerSide / std::max(image_px.width, image_px.height)});
  return {std::max(1, cvRound(image_px.width * scale)), std::max(1, cvRound(image_px.height * scale))};
}

}  // namespace gazewright::analysis
