#include <opencv2/imgproc.hpp>

#include "analysis/models/common/conspicuity/operators.h"

namespace gazewright::analysis {
namespace {

constexpr int kBinCount = 16;
constexpr int kTileSide = 4;  // In fine samples: half a degree.

// Each grey level is interpolated between its two nearest bins, so that a smooth gradient has no false edge at a bin
// boundary. The interpolation adds entropy, which is subtracted from the result.
struct BinAssignment {
  int bin = 0;
  float upper_fraction = 0;
  float entropy = 0;
};

std::array<BinAssignment, 256> makeBinAssignments() {
  std::array<BinAssignment, 256> assignments;
  for (int level = 1; level < 256; ++level) {
    const float position = static_cast<float>(level) * (kBinCount - 1) / 256;
    const float upper = position - std::floor(position);
    assignments[level] = {static_cast<int>(position), upper,
                          -upper * std::log(upper) - (1 - upper) * std::log(1 - upper)};
  }
  return assignments;
}

}  // namespace

cv::Mat1f computeLocalEntropy(const ImagePlanes& planes) {
  static const std::array<BinAssignment, 256> assignments = makeBinAssignments();
  constexpr float kWeight = 1.0F / (kTileSide * kTileSide);
  const cv::Size tile_grid = planes.fine_grey.size() / kTileSide;
  cv::Mat probabilities = cv::Mat::zeros(tile_grid, CV_32FC(kBinCount));
  cv::Mat1f binning_entropy(tile_grid, 0.0F);
  // In this order consecutive additions go to different tiles, which avoids a dependency chain.
  for (int y = 0; y < planes.fine_grey.rows; ++y) {
    for (int offset = 0; offset < kTileSide; ++offset) {
      const uchar* levels = planes.fine_grey[y] + offset;
      auto* histograms = probabilities.ptr<float>(y / kTileSide);
      float* binning_entropy_row = binning_entropy[y / kTileSide];
      for (int tile = 0; tile < tile_grid.width; ++tile) {
        const BinAssignment& assignment = assignments[levels[tile * kTileSide]];
        histograms[tile * kBinCount + assignment.bin] += kWeight * (1 - assignment.upper_fraction);
        histograms[tile * kBinCount + assignment.bin + 1] += kWeight * assignment.upper_fraction;
        binning_entropy_row[tile] += kWeight * assignment.entropy;
      }
    }
  }
  cv::GaussianBlur(probabilities, probabilities, {5, 5}, 1, 1, cv::BORDER_REFLECT);
  cv::GaussianBlur(binning_entropy, binning_entropy, {5, 5}, 1, 1, cv::BORDER_REFLECT);

  probabilities = probabilities.reshape(1, tile_grid.area());
  cv::Mat logs = cv::max(probabilities, 1e-9);
  cv::log(logs, logs);
  cv::Mat sums;
  cv::reduce(probabilities.mul(logs), sums, 1, cv::REDUCE_SUM);
  constexpr double kRoundingTolerance = 1e-4;
  const cv::Mat entropy = -sums.reshape(1, tile_grid.height) - binning_entropy - kRoundingTolerance;
  return poolCells(upsampleByTwo(cv::max(entropy, 0)), 0.3);
}

}  // namespace gazewright::analysis
