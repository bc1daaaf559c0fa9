#pragma once

#include <QImage>

#include "analysis/models/common/saliency_map.h"
#include "analysis/models/learned/network.h"

namespace gazewright::analysis::learned {

// The ensemble's output channels for one image, on a common grid.
struct FeatureMaps {
  std::array<cv::Mat1f, kOutputChannels> channels;
  Size image_px;
};

// Returns the network's input size: about 110,000 * `zoom`^2 pixels. It is independent of the viewing distance, because
// objects cover the same fraction of an image at any display size.
[[nodiscard]] cv::Size computeInputSize(Size image_px, double zoom = 1);

// Returns the transform from the cells of `grid`, which covers a full image, to positions in [-1, 1].
[[nodiscard]] cv::Matx23d makePositionTransform(cv::Size grid);

// Distributes a count of 1 bilinearly over the four cells around the fractional position `cell`.
void addBilinearCount(cv::Point2d cell, cv::Mat1f& counts);

// Returns the mean output of the ensemble's members for `image` and its horizontal reflection.
[[nodiscard]] FeatureMaps computeFeatureMaps(const Ensemble& ensemble, const QImage& image);

// Returns exp(`log_density`) at twice the resolution, normalised to a maximum of 1.
[[nodiscard]] SaliencyMap toDensityMap(const cv::Mat1f& log_density, Size image_px);

}  // namespace gazewright::analysis::learned
