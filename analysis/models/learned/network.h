#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "core/nn/pass.h"

namespace gazewright::analysis::learned {

inline constexpr int kCellSide = 8;  // In input pixels. The output has one value per cell and channel.
inline constexpr int kInputSideMultiple = 2 * kCellSide;

// The object attributes that the OSIE dataset labels.
inline constexpr std::array<std::string_view, 12> kAttributes{"face",   "text",    "emotion",      "gazed",
                                                              "motion", "sound",   "smell",        "taste",
                                                              "touch",  "touched", "watchability", "operability"};

// Output channels. The first three are unnormalised log densities; the rest are log odds.
inline constexpr int kGazeChannel = 0;
inline constexpr int kEarlyGazeChannel = 1;  // For each subject's first fixations.
inline constexpr int kObjectCentreChannel = 2;
inline constexpr int kObjectChannel = 3;  // The attribute channels follow.
inline constexpr int kDensityChannels = kObjectChannel;
inline constexpr int kOutputChannels = kObjectChannel + 1 + kAttributes.size();

inline constexpr int kDetailChannels = 48;
inline constexpr int kContextChannels = 64;

// `detail` downsamples the image to the cell grid. `context` has a wide receptive field at half that resolution. `head`
// combines both with the cell's position features, which the other two do not receive.
struct GazeNetwork {
  GazeNetwork();

  [[nodiscard]] std::vector<nn::Network*> getSubnetworks() { return {&detail, &context, &head}; }

  nn::Network detail;
  nn::Network context;
  nn::Network head;
};

// Independently trained networks, each with its own input scale. The training set is small, so their errors differ, and
// their mean outperforms each member.
struct Ensemble {
  static constexpr std::array kZooms{0.8, 1.05, 1.3};

  [[nodiscard]] std::string serialiseWeights() const;
  // Throws Error unless the size of `bytes` matches the layers.
  void loadWeights(std::string_view bytes);

  std::array<GazeNetwork, kZooms.size()> members;
};

struct NetworkInput {
  cv::Mat3f colours;               // See getOpponentColourMatrix().
  cv::Matx23d position_from_cell;  // Positions span [-1, 1] over the full image, even for a crop.
};

// Returns the matrix that maps {blue, green, red, 1} to the three input channels, which are 0 for mid-grey.
[[nodiscard]] cv::Matx34f getOpponentColourMatrix();

// Basis functions of position, for modelling a bias towards the centre, a side or the edges.
inline constexpr std::array<std::string_view, 8> kPositionFeatureNames{
    "x", "y", "x squared", "y squared", "eccentricity", "narrow centre", "wide centre", "edge"};
inline constexpr int kPositionFeatureCount = kPositionFeatureNames.size();
[[nodiscard]] std::array<float, kPositionFeatureCount> computePositionFeatures(cv::Vec2d position);

// Runs `network`, which must outlive this object, on inputs of size `input_size`.
class GazePass {
 public:
  GazePass(const GazeNetwork& network, cv::Size input_size);

  // Returns the output in row, column, channel order, valid until the next call.
  std::span<const float> forward(const NetworkInput& input);

 protected:
  nn::Pass detail_;
  nn::Pass context_;
  nn::Pass head_;
  std::vector<float> dropout_factors_;  // Per channel of `detail_` and `context_`; 1 except in training.
  std::vector<float> head_input_;
};

}  // namespace gazewright::analysis::learned
