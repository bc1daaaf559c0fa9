#include "app/train/pupil/losses.h"

#include <opencv2/core.hpp>

#include "tracker/pupil/networks.h"
#include "tracker/synthetic_eye/paint.h"

namespace gazewright::train {
namespace {

using namespace tracker;

void applyRandomToneCurve(std::span<float> intensities, Random& random) {
  const float nonlinearity = random.sampleUniform(-0.7, 0.9) / 255;
  for (float& intensity : intensities) intensity += nonlinearity * intensity * (255 - intensity);
}

// Randomly mirrors the square `patch` together with `pupil`, then applies a random tone curve and normalises it.
void augmentPatch(std::span<float> patch, Size size, std::optional<EllipseMatrix>& pupil, Random& random) {
  cv::Mat1f image(size.height, size.width, patch.data());
  EllipseMatrix ellipse = pupil.value_or(EllipseMatrix());
  if (random.sampleBernoulli(0.5)) {
    cv::flip(image, image, 1);
    ellipse = {{size.width - 1 - ellipse.centre.x, ellipse.centre.y}, ellipse.xx, -ellipse.xy, ellipse.yy};
  }
  if (random.sampleBernoulli(0.25)) {
    cv::flip(image, image, 0);
    ellipse = {{ellipse.centre.x, size.height - 1 - ellipse.centre.y}, ellipse.xx, -ellipse.xy, ellipse.yy};
  }
  if (random.sampleBernoulli(0.1)) {
    cv::transpose(image, image);
    ellipse = {{ellipse.centre.y, ellipse.centre.x}, ellipse.yy, ellipse.xy, ellipse.xx};
  }
  if (pupil) pupil = ellipse;
  applyRandomToneCurve(patch, random);
  normaliseContrast(patch);
}

// Returns the weighted absolute `error`, smoothed near 0, and adds its derivative to `gradient`.
double addRobustLoss(float error, float weight, float& gradient) {
  const float length = std::sqrt(error * error + 0.0004F);
  gradient += weight * error / length;
  return weight * length;
}

// Samples a position biased towards dark pixels, which are likely false detections.
Point sampleDarkPosition(const GreyImage& image, Random& random) {
  cv::Point darkest;
  for (int i = 0, probe_count = random.sampleBernoulli(0.3) ? 1 : 6; i < probe_count; ++i) {
    const cv::Point probe{static_cast<int>(random.sampleIndex(image.cols)),
                          static_cast<int>(random.sampleIndex(image.rows))};
    if (i == 0 || image(probe) < image(darkest)) darkest = probe;
  }
  return toPoint(darkest.x, darkest.y);
}

// Samples the refiner's run-time inputs: the previous frame's pupil, a finder candidate, or a stale position after a
// saccade.
EllipseMatrix sampleInitialEstimate(const EyeExample& example, Random& random) {
  EllipseMatrix estimate;
  double spread = 0.08;
  if (!example.hard_negatives.empty() && random.sampleBernoulli(example.pupil ? 0.25 : 0.75)) {
    estimate = example.hard_negatives[random.sampleIndex(example.hard_negatives.size())];
  } else if (example.pupil && random.sampleBernoulli(0.93)) {
    estimate = *example.pupil;
    spread = random.sampleLogUniform(0.02, 0.35);
  } else {
    estimate.centre = sampleDarkPosition(example.image, random);
    estimate = EllipseMatrix::makeCircle(estimate.centre, example.scale_px * random.sampleLogUniform(0.5, 1.8));
  }
  const Point centre = estimate.centre + sampleNormalOffset(random, spread * estimate.getMajorAxis());
  return EllipseMatrix::makeCircle(centre,
                                   estimate.getMajorAxis() * std::exp(random.sampleNormal(0, 0.05 + 0.9 * spread)));
}

// Samples an outline whose offsets from the edge of `pupil` have the standard deviation edge_regressor::kOffsetSd.
EllipseMatrix samplePerturbedOutline(const EllipseMatrix& pupil, Random& random) {
  const double sd_px = edge_regressor::kOffsetSd * EdgeStrip::computeStepPx(pupil);
  const double growth = random.sampleNormal(0, 0.5 * sd_px);
  const Point stretch = sampleNormalOffset(random, 0.42 * sd_px);
  return {pupil.centre + sampleNormalOffset(random, 0.76 * sd_px), pupil.xx + growth + stretch.x, pupil.xy + stretch.y,
          pupil.yy + growth - stretch.x};
}

// Returns the offset in steps of `ray`, or nullopt if `ray` does not intersect `pupil`.
std::optional<double> computeEdgeOffset(const EllipseMatrix& pupil, const Ray& ray) {
  const Point start = pupil.toUnit(ray.position);
  const Point step = pupil.toUnit(ray.position + ray.step) - start;
  const double discriminant = square(dot(start, step)) + squaredNorm(step) * (1 - squaredNorm(start));
  if (discriminant <= 0) return std::nullopt;
  return (std::sqrt(discriminant) - dot(start, step)) / squaredNorm(step);
}

}  // namespace

FinderLoss::FinderLoss(const nn::Network& network)
    : passes_{{{network, {64, 64}}, {network, {80, 80}}, {network, {128, 128}}}} {}

// The loss is the cross-entropy over the cells and "no pupil", plus the regression errors of the target cells.
double FinderLoss::accumulateGradients(const EyeExample& example, Random& random, nn::Gradients& gradients) {
  if (example.visibility == EyeExample::Ambiguous) return 0;
  nn::Pass& pass = passes_.at(random.sampleBernoulli(0.12) ? 2 : random.sampleIndex(2));
  const Size size = pass.getInputSize();
  const double max_step = static_cast<double>(kExampleSidePx) / size.width;
  const double step =
      std::min(max_step * std::min(1.0, random.sampleUniform(0.5, 1.25)), example.scale_px / finder::kMinDiameterPx);
  const double slack = kExampleSidePx - step * size.width;
  const SamplingWindow window{
      size, {random.sampleUniform(0, slack) + (step - 1) / 2, random.sampleUniform(0, slack) + (step - 1) / 2}, step};
  std::optional<EllipseMatrix> pupil;
  if (example.visibility == EyeExample::Visible) pupil = window.fromImage(*example.pupil);
  if (pupil && !size.contains(pupil->centre)) {
    if (!getClippedBox(GreyImage(size.height, size.width), pupil->centre, pupil->getMajorAxis() / 2).empty()) return 0;
    pupil.reset();
  }
  const std::span<float> patch = sampler_.samplePatch(example.image, window);
  augmentPatch(patch, size, pupil, random);
  // Simulates a wider frame, in which other content determines the brightness and contrast.
  const float gain = random.sampleLogUniform(0.6, 1.3);
  const float offset = random.sampleNormal(0, 0.25);
  for (float& value : patch) value = value * gain + offset;

  const std::span<const float> outputs = pass.forward(patch);
  const int cell_count = static_cast<int>(outputs.size()) / nn::kChannelBlock;
  std::vector<double> odds(cell_count);
  std::vector<double> target_weights(cell_count);
  double odds_sum = 1;
  double target_weight_sum = 1e-30;
  for (int cell = 0; cell < cell_count; ++cell) {
    odds_sum += odds[cell] = finder::computeCellOdds(outputs, cell);
    if (!pupil) continue;
    const double centre_distance = distance(finder::computeCellCentre(cell, pass.getOutputSize()), pupil->centre);
    target_weight_sum += target_weights[cell] =
        std::exp(-0.5 * square(centre_distance / std::max(3.5, 0.15 * pupil->getMajorAxis())));
  }
  std::vector<float> gradient(outputs.size());
  double loss = std::log(odds_sum);
  for (int cell = 0; cell < cell_count; ++cell) {
    const int first_index = cell * nn::kChannelBlock;
    const double target_probability = target_weights[cell] / target_weight_sum;
    if (odds[cell] / odds_sum + target_probability > 1e-7)
      gradient[first_index + finder::Logit] = odds[cell] / odds_sum - target_probability;
    if (target_probability < 0.005) continue;
    loss += target_probability * (std::log(target_probability) - outputs[first_index + finder::Logit]);
    const auto targets = finder::encodePupil(*pupil, finder::computeCellCentre(cell, pass.getOutputSize()));
    for (int i = 0; i < std::ssize(targets); ++i) {
      const int output_index = first_index + finder::OffsetX + i;
      loss += addRobustLoss(outputs[output_index] - targets.at(i), target_probability * (i == 2 ? 1.5 : 1),
                            gradient[output_index]);
    }
  }
  pass.backward(gradient, gradients);
  return loss;
}

RefinerLoss::RefinerLoss(const nn::Network& network) : pass_(network, refiner::kPatchSize) {}

double RefinerLoss::accumulateGradients(const EyeExample& example, Random& random, nn::Gradients& gradients) {
  const SamplingWindow window = refiner::makeWindow(sampleInitialEstimate(example, random));
  std::optional<EllipseMatrix> pupil;
  if (example.visibility != EyeExample::Hidden) pupil = window.fromImage(*example.pupil);
  const std::span<float> patch = sampler_.samplePatch(example.image, window);
  augmentPatch(patch, refiner::kPatchSize, pupil, random);

  // A pupil far from the centre or of a very different size counts as absent. Intermediate cases have no loss.
  const double centre_distance =
      pupil ? distance(pupil->centre, refiner::kPatchSize.getCentre()) / refiner::kDiameterPx : INFINITY;
  const double log_size_error = pupil ? std::abs(std::log(pupil->getMajorAxis() / refiner::kDiameterPx)) : INFINITY;
  const bool is_in_range = centre_distance < 0.75 && log_size_error < 0.9;
  const bool is_absent = centre_distance > 1 || log_size_error > 1.3;
  const bool is_present = is_in_range && example.visibility == EyeExample::Visible;
  if (!is_absent && !is_in_range) return 0;

  const std::span<const float> outputs = pass_.forward(patch);
  std::array<float, nn::kChannelBlock> gradient{};
  double loss = 0;
  if (is_present || is_absent) {
    const double probability = 1 / (1 + std::exp(-std::clamp(outputs[refiner::Logit], -15.F, 15.F)));
    gradient[refiner::Logit] = 2 * (probability - (is_present ? 1 : 0));
    loss -= 2 * std::log(is_present ? probability : 1 - probability);
  }
  if (is_in_range && example.label_type != EyeExample::VisiblePart) {
    const auto targets = refiner::encodePupil(*pupil);
    for (int i = 0; i < std::ssize(targets); ++i) {
      const int output_index = refiner::OffsetX + i;
      const float weight = (i < 2 ? 1.5F : 0.8F) * (is_present ? 1 : 0.3F);
      loss += addRobustLoss(outputs[output_index] - targets.at(i), weight, gradient.at(output_index));
    }
    const double error_px = distance(refiner::decodePupil(outputs.data()).centre, pupil->centre);
    addRobustLoss(outputs[refiner::LogError] - std::log(error_px + 0.02), 0.15F, gradient[refiner::LogError]);
  }
  pass_.backward(gradient, gradients);
  return loss;
}

EdgeRegressorLoss::EdgeRegressorLoss(const nn::Network& network) : pass_(network, EdgeStrip::kSize) {}

// The loss is the Laplace negative log-likelihood, so the second output learns the mean absolute error. Sectors with a
// small expected error would dominate, so each is weighted by the square root of its expected error.
double EdgeRegressorLoss::accumulateGradients(const EyeExample& example, Random& random, nn::Gradients& gradients) {
  if (example.visibility == EyeExample::Hidden || example.label_type != EyeExample::Exact) return 0;
  const EllipseMatrix outline = samplePerturbedOutline(*example.pupil, random);
  const std::span<float> strip = strip_.sampleStrip(example.image, outline);
  applyRandomToneCurve(strip, random);
  normaliseStrip(strip);

  const std::span<const float> outputs = pass_.forward(strip);
  std::vector<float> gradient(outputs.size());
  double loss = 0;
  for (int sector = 0; sector < EdgeStrip::kSectorCount; ++sector) {
    const std::optional<double> offset =
        computeEdgeOffset(*example.pupil, EdgeStrip::computeSectorRay(outline, sector));
    if (!offset) continue;
    const int first_index = sector * nn::kChannelBlock;
    const float expected_error = std::exp(std::clamp(outputs[first_index + edge_regressor::LogError], -4.F, 1.F));
    const float error = outputs[first_index + edge_regressor::Offset] - *offset;
    addRobustLoss(error, 1 / std::sqrt(expected_error), gradient[first_index + edge_regressor::Offset]);
    gradient[first_index + edge_regressor::LogError] =
        std::sqrt(expected_error) * std::max(1 - std::abs(error) / expected_error, -8.F);
    loss += std::abs(error) / EdgeStrip::kSectorCount;
  }
  pass_.backward(gradient, gradients);
  return loss;
}

}  // namespace gazewright::train
