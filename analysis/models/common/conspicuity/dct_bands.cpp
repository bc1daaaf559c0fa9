#include <Eigen/Core>
#include <numbers>
#include <opencv2/core.hpp>

#include "analysis/models/common/conspicuity/operators.h"

namespace gazewright::analysis {
namespace {

// Blocks are 1 degree wide, so coefficient k has k / 2 cycles per degree. They overlap by half.
constexpr int kBlockSide = 8;
constexpr int kBlockStride = 4;
using Block = Eigen::Matrix<float, kBlockSide, kBlockSide, Eigen::RowMajor>;

Block makeDctBasis() {
  return Block::NullaryExpr([](Eigen::Index k, Eigen::Index n) {
    const double phase = std::numbers::pi * static_cast<double>(k * (2 * n + 1)) / (2 * kBlockSide);
    return static_cast<float>(std::sqrt((k == 0 ? 1.0 : 2.0) / kBlockSide) * std::cos(phase));
  });
}

Block makeBandMask(double min_cycles_per_deg, double max_cycles_per_deg) {
  return Block::NullaryExpr([=](Eigen::Index v, Eigen::Index u) {
    const double frequency = std::hypot(u, v) / 2;
    return frequency > min_cycles_per_deg && frequency <= max_cycles_per_deg ? 1.0F : 0.0F;
  });
}

}  // namespace

std::array<cv::Mat1f, 3> computeDctBands(const ImagePlanes& planes) {
  static const Block basis = makeDctBasis();
  static const Block transposed = basis.transpose();
  static const std::array<Block, 3> bands{makeBandMask(0, 1), makeBandMask(1, 2.25), makeBandMask(2.25, kBlockSide)};
  constexpr int kMargin = (kBlockSide - kBlockStride) / 2;
  cv::Mat1f padded;
  cv::copyMakeBorder(planes.fine_luminance, padded, kMargin, kMargin, kMargin, kMargin, cv::BORDER_REFLECT);
  const cv::Size block_grid = planes.fine_luminance.size() / kBlockStride;
  std::array<cv::Mat1f, 3> amplitudes{cv::Mat1f(block_grid), cv::Mat1f(block_grid), cv::Mat1f(block_grid)};

  using Strip = Eigen::Matrix<float, kBlockSide, Eigen::Dynamic, Eigen::RowMajor>;
  Strip columns(kBlockSide, padded.cols);  // Transformed once for all the blocks of a row.
  for (int y = 0; y < block_grid.height; ++y) {
    columns = basis.lazyProduct(Eigen::Map<const Strip>(padded[y * kBlockStride], kBlockSide, padded.cols));
    for (int x = 0; x < block_grid.width; ++x) {
      const Block power = columns.middleCols<kBlockSide>(x * kBlockStride).lazyProduct(transposed).cwiseAbs2();
      for (std::size_t i = 0; i < bands.size(); ++i)
        amplitudes[i](y, x) = std::sqrt(power.cwiseProduct(bands[i]).sum());
    }
  }
  for (cv::Mat1f& amplitude : amplitudes) amplitude = poolCells(upsampleByTwo(amplitude));
  return amplitudes;
}

}  // namespace gazewright::analysis
