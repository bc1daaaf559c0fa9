#pragma once

#include <map>

#include "analysis/models/learned/network.h"
#include "analysis/selection/selection.h"

// Generates training samples by random augmentation of a few hundred images.
namespace gazewright::train::learned {

// Bit k is set if an object belongs to output channel k.
using LabelBits = std::uint16_t;

// A target position for one of the density channels.
struct TargetPoint {
  cv::Point2d position;
  int channel = analysis::learned::kGazeChannel;
};

// An image prepared for augmentation. Positions are in the coordinates of `pixels`.
struct TrainingImage {
  struct MaskedObject {
    cv::Rect box;
    cv::Mat1b mask;  // Covers `box`.
    LabelBits labels = 0;
  };

  // `labels` is keyed by AOI name. If it is empty, the image provides only gaze targets.
  TrainingImage(const analysis::ViewedImage& image, const std::map<std::string, LabelBits>& labels);

  cv::Mat3b pixels;
  cv::Mat1w label_map;
  std::vector<MaskedObject> objects;
  std::vector<TargetPoint> targets;
};

// A network input, with the targets for each output cell.
struct TrainingSample {
  analysis::learned::NetworkInput view;
  cv::Mat1b valid_mask;
  std::array<cv::Mat1f, analysis::learned::kDensityChannels> counts;
  cv::Mat1w labels;  // 2 x 2 values per cell. Empty if the image has no object labels.
};

[[nodiscard]] cv::Size getTrainingSampleSize();

// Returns a randomly scaled, rotated, mirrored and recoloured crop of one of `images`. Objects from other images may be
// pasted in, together with their fixations.
[[nodiscard]] TrainingSample generateTrainingSample(std::span<const TrainingImage> images, Random& random);

}  // namespace gazewright::train::learned
