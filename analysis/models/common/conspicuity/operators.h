#pragma once

#include <array>

#include "analysis/models/common/conspicuity/image_planes.h"

// The image processing algorithms of Privitera et al. 2.2. The paper only names them, so the definitions are ours. Each
// returns an unnormalised response on the cell grid of `planes`, which is 0 where the image is uniform.
namespace gazewright::analysis {

struct OrientedResponses {
  // Gabor energy at 1 and 2 cycles per degree, for stripes at 0, 45, 90 and 135 degrees anticlockwise from horizontal.
  std::array<cv::Mat1f, 4> energy;
  // The excess of each orientation's energy over the same orientation's energy in the surround.
  cv::Mat1f contrast;
};
[[nodiscard]] OrientedResponses computeOrientedResponses(const ImagePlanes& planes);

// The entropy of the grey levels, in 16 bins.
[[nodiscard]] cv::Mat1f computeLocalEntropy(const ImagePlanes& planes);

[[nodiscard]] cv::Mat1f computeLaplacianOfGaussian(const ImagePlanes& planes);

// (max - min) / (max + min) of the grey levels.
[[nodiscard]] cv::Mat1f computeMichelsonContrast(const ImagePlanes& planes);

// The difference between the mean on the diagonals of a square and the mean on its other cells.
[[nodiscard]] cv::Mat1f computeXLikeResponse(const ImagePlanes& planes);

// Loy and Zelinsky's fast radial symmetry, of bright and dark shapes, at radii from 0.25 to 1 degree.
[[nodiscard]] cv::Mat1f computeRadialSymmetry(const ImagePlanes& planes);

// Centre-surround contrast of luminance.
[[nodiscard]] cv::Mat1f computeQuasiReceptiveResponse(const ImagePlanes& planes);

// The DCT amplitude in three bands: up to 1, from 1 to 2.25, and above 2.25 cycles per degree.
[[nodiscard]] std::array<cv::Mat1f, 3> computeDctBands(const ImagePlanes& planes);

// Centre-surround contrast of `plane`, which is ImagePlanes::red_green or ImagePlanes::yellow_blue.
[[nodiscard]] cv::Mat1f computeOpponency(const cv::Mat1f& plane);

// The standard deviation of the surround Gaussian for orientation and colour.
inline constexpr double kSurroundSdDeg = 1.5;

}  // namespace gazewright::analysis
