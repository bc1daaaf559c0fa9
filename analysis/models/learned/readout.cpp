#include "analysis/models/learned/readout.h"

#include "analysis/models/common/conspicuity/conspicuity_maps.h"
#include "core/base/error.h"
#include "core/geometry/rescale.h"
#include "core/nn/matrix_product.h"
#include "core/nn/newton.h"
#include "core/storage/images.h"

namespace gazewright::analysis::learned {
namespace {

constexpr int kFirstMapIndex = kOutputChannels + kPositionFeatureCount;
using Vector = cv::Vec<double, kFeatureCount>;
using Matrix = cv::Matx<double, kFeatureCount, kFeatureCount>;
using Cost = nn::NewtonCost<kFeatureCount>;  // A negative log-likelihood.

// Returns the expected product of each pair of features under `density`.
Matrix computeSecondMoments(const cv::Mat1f& stack, const cv::Mat1f& density) {
  constexpr int kWidth = nn::roundUpToChannelBlock(kFeatureCount);
  cv::Mat1f weighted = cv::Mat1f::zeros(stack.cols, kWidth);
  for (int index = 0; index < kFeatureCount; ++index) {
    for (int cell = 0; cell < stack.cols; ++cell) weighted(cell, index) = stack(index, cell) * density(0, cell);
  }
  cv::Mat1f moments(kFeatureCount, kWidth);
  nn::multiplyMatrices({stack[0], nn::makeStridedOffsets(kFeatureCount, stack.cols),
                        nn::makeStridedOffsets(stack.cols, 1), weighted[0], kWidth, moments[0],
                        nn::makeStridedOffsets(kFeatureCount, kWidth).data()});
  return cv::Mat1d(moments.colRange(0, kFeatureCount));
}

Cost computeCost(const ReadoutExample& example, const Vector& weights) {
  cv::Mat1f log_density = computeWeightedRowSum(example.stack, weights.val);
  constexpr float kMinLogDensity = -40;  // Avoids slow denormal arithmetic.
  log_density -= std::ranges::max(std::span(log_density[0], log_density.cols));
  cv::Mat1f density;
  cv::exp(cv::max(log_density, kMinLogDensity), density);
  const double sum = cv::sum(density)[0];
  density /= sum;
  Cost cost{std::log(sum) - log_density.dot(example.fixation_fractions)};
  Vector expected;
  for (int index = 0; index < kFeatureCount; ++index) {
    expected[index] = example.stack.row(index).dot(density);
    cost.gradient[index] = expected[index] - example.stack.row(index).dot(example.fixation_fractions);
  }
  cost.hessian = computeSecondMoments(example.stack, density) - expected * expected.t();
  return cost;
}

Cost computeCost(std::span<const ReadoutExample> examples, const Vector& weights) {
  constexpr double kPriorPrecision = 0.3;
  const Vector offset = weights - Vector(kDefaultReadout.data());
  Cost total{kPriorPrecision * offset.dot(offset) / 2, kPriorPrecision * offset, kPriorPrecision * Matrix::eye()};
  for (const Cost& cost :
       parallelMap(examples.size(), [&](std::size_t index) { return computeCost(examples[index], weights); })) {
    *total.value += *cost.value;
    total.gradient += cost.gradient;
    total.hessian += cost.hessian;
  }
  return total;
}

}  // namespace

std::string getFeatureName(int feature_index) {
  constexpr std::array<std::string_view, kObjectChannel + 1> kOutputNames{"gaze", "early gaze", "object centre",
                                                                          "object"};
  if (feature_index <= kObjectChannel) return std::string(kOutputNames[feature_index]);
  if (feature_index < kOutputChannels) return std::string(kAttributes[feature_index - kObjectChannel - 1]);
  if (feature_index < kFirstMapIndex) return std::string(kPositionFeatureNames[feature_index - kOutputChannels]);
  return std::string(kMapNames[feature_index - kFirstMapIndex].model);
}

ReadoutFeatures::ReadoutFeatures(const Ensemble& ensemble, const QImage& image, double px_per_degree,
                                 bool include_maps) {
  const FeatureMaps feature_maps = computeFeatureMaps(ensemble, image);
  grid_ = feature_maps.channels[0].size();
  image_px_ = feature_maps.image_px;
  stack_ = cv::Mat1f::zeros(kFeatureCount, grid_.area());
  for (int channel = 0; channel < kOutputChannels; ++channel) {
    const cv::Mat1f& output = feature_maps.channels[channel];
    std::transform(output[0], output[0] + stack_.cols, stack_[channel],
                   [&](float value) { return channel < kDensityChannels ? value : 1 / (1 + std::exp(-value)); });
  }
  const cv::Matx23d position_from_cell = makePositionTransform(grid_);
  for (int cell = 0; cell < stack_.cols; ++cell) {
    const auto [y, x] = std::div(cell, grid_.width);
    const std::array features = computePositionFeatures(position_from_cell * cv::Vec3d(x, y, 1));
    for (int index = 0; index < kPositionFeatureCount; ++index) stack_(kOutputChannels + index, cell) = features[index];
  }
  if (!include_maps) return;
  const ConspicuityMaps maps(image, px_per_degree);
  for (int index = 0; index < kMapCount; ++index) {
    std::copy_n(maps[index].resampleToGrid(grid_).cells[0], stack_.cols, stack_[kFirstMapIndex + index]);
  }
}

bool ReadoutFeatures::needsConspicuityMaps(const Readout& readout) {
  return std::ranges::count(std::span(readout).subspan(kFirstMapIndex), 0.0) < kMapCount;
}

FixationDensity ReadoutFeatures::computeDensity(const Readout& readout) const {
  const cv::Mat1f log_density = computeWeightedRowSum(stack_, readout);
  const cv::Mat1f early_log_density = log_density + stack_.row(kEarlyGazeChannel) - stack_.row(kGazeChannel);
  return {toDensityMap(log_density.reshape(1, grid_.height), image_px_),
          toDensityMap(early_log_density.reshape(1, grid_.height), image_px_)};
}

cv::Mat1f ReadoutFeatures::computeFixationFractions(const ViewedImage& image) const {
  cv::Mat1f counts = cv::Mat1f::zeros(grid_);
  const Point cell_px = SaliencyMap{counts, image_px_}.getCellSizePx();
  for (const Scanpath& path : image.scanpaths) {
    for (const Fixation& fixation : path.fixations) {
      const auto [x, y] = cellFromPixel(fixation.position_px, cell_px);
      if (image_px_.contains(fixation.position_px)) addBilinearCount({x, y}, counts);
    }
  }
  cv::normalize(counts, counts, 1, 0, cv::NORM_L1);
  return counts.reshape(1, 1);
}

ReadoutFeatures computeReadoutFeatures(const Ensemble& ensemble, const ViewedImage& image, bool include_maps) {
  const double px_per_degree = requirePxPerDegree(image);
  const QImage pixels = readImage(image.stimulus->path);
  return prefixErrors(image.stimulus->path,
                      [&] { return ReadoutFeatures(ensemble, pixels, px_per_degree, include_maps); });
}

// The cost is convex, so Newton's method finds the global minimum.
Readout fitReadout(std::span<const ReadoutExample> examples, const Progress& progress) {
  const auto compute_cost = [&](const Vector& weights) { return computeCost(examples, weights); };
  const nn::NewtonOptions options{.max_iterations = 40, .tolerance = 1e-4 * static_cast<double>(examples.size())};
  return std::to_array(nn::minimiseByNewton(Vector(kDefaultReadout.data()), compute_cost, options, progress).val);
}

}  // namespace gazewright::analysis::learned
