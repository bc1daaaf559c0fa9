#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "analysis/models/com/stages.h"
#include "core/geometry/point.h"

// The cortical map module (Faisal et al. 4.1 and 4.2). All planes are 100 cells wide.
namespace gazewright::analysis::com {

using Layers = std::array<cv::Mat1f, kLayerNames.size()>;
using LayerWeights = std::array<double, kLayerNames.size()>;

// Returns the 7 x 7 mask of Eq. 9, with its tail rotated clockwise from vertical by `quarter_turns`. The published mask
// responds mostly to brightness, so each of its two lobes is normalised to a sum of 1.
[[nodiscard]] cv::Mat1f makeCometMask(int quarter_turns);

// Returns layers with values in [0, 1]. They are 0 where `foreground` is 0; an empty `foreground` masks nothing.
[[nodiscard]] Layers computeFeatureLayers(const cv::Mat3b& rgb, const cv::Mat1b& foreground);

// Returns a map that is 1 at `peak` and decreases with log distance, to 0 at the length of the diagonal.
[[nodiscard]] cv::Mat1f makeTeacherMap(cv::Size size, Point peak);

// Returns the weights that minimise Eq. 2. Solves the normal equations, because Algorithm 1 diverges on real images. An
// all-zero layer gets weight 0.
[[nodiscard]] LayerWeights fitLayerWeights(const Layers& layers, const cv::Mat1f& teacher);

// Returns the weighted sum of `layers`, normalised to a maximum of 1 if any value is positive.
[[nodiscard]] cv::Mat1f computeCorticalMap(const Layers& layers, const LayerWeights& weights);

// Returns the local maxima of `map` above the noise threshold. A constant map has none.
[[nodiscard]] std::vector<cv::Point> findPeaks(const cv::Mat1f& map);

}  // namespace gazewright::analysis::com
