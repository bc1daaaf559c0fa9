#include <numeric>
#include <opencv2/core.hpp>
#include <ranges>

#include "analysis/metrics/sp.h"
#include "analysis/models/common/density/oculomotor_bias.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

constexpr std::size_t kMaxImageCount = 400;
constexpr std::size_t kMaxFixationsPerIteration = 12'000;
constexpr int kIterationCount = 24;
constexpr double kAgreementPerLogSharpness = 0.45;  // A typical slope, which only sets the step size.
constexpr double kPriorCount = 10;                  // The prior's weight, in fixations per bin or regressor.

struct ObservedScanpath {
  const ScanpathSampler* sampler;
  const ViewedImage* image;
  std::span<const Fixation> fixations;
  std::span<const Fixation> partner_fixations;  // Of another scanpath on the image; empty if there is none.
  double px_per_degree;

  void addObservedCounts(BinValues& counts) const {
    countSaccades(fixations, image->stimulus->size_px, px_per_degree, counts);
  }
  // `path` comes from `sampler`, which has the scale of the image.
  void addSaccadeCounts(std::span<const Fixation> path, BinValues& counts) const {
    countSaccades(path, image->stimulus->size_px, *image->px_per_degree, counts);
  }
  // Returns the Sp of the first fixations of `path` and `other_path`, cut to the lengths of the observed pair.
  [[nodiscard]] std::optional<double> computeAgreement(std::span<const Fixation> path,
                                                       std::span<const Fixation> other_path) const {
    return computeSp(path.first(std::min<std::size_t>(fixations.size(), kSpPointCount)),
                     other_path.first(std::min<std::size_t>(partner_fixations.size(), kSpPointCount)), px_per_degree);
  }
};

double computeSum(const std::vector<double>& values) { return std::reduce(values.begin(), values.end()); }

// Samples a scanpath of equal length for a random subset of `scanpaths`, and calls visit(observed, sampled) for each.
void simulateScanpaths(const OculomotorBias& bias, std::span<const ObservedScanpath> scanpaths, Random random,
                       auto&& visit) {
  std::vector<const ObservedScanpath*> selected;
  for (std::size_t fixation_count = 0;
       fixation_count < kMaxFixationsPerIteration && selected.size() < 4 * scanpaths.size();) {
    fixation_count += selected.emplace_back(&scanpaths[random.sampleIndex(scanpaths.size())])->fixations.size();
  }
  const auto paths = parallelMap(selected.size(), [&](std::size_t index) {
    return selected[index]->sampler->sampleScanpath(bias, selected[index]->fixations.size(), random.fork(index));
  });
  for (std::size_t index = 0; index < paths.size(); ++index) visit(*selected[index], paths[index]);
}

// Iterative scaling. Steps are damped because the features are correlated, and decay because the counts are noisy.
void fitTargetDistribution(OculomotorBias& bias, std::span<const ObservedScanpath> scanpaths, Random random,
                           const Progress& progress) {
  BinValues observed = makeBinValues(0);
  RunningStatistics observed_agreement;
  for (const ObservedScanpath& scanpath : scanpaths) {
    scanpath.addObservedCounts(observed);
    observed_agreement.add(scanpath.computeAgreement(scanpath.fixations, scanpath.partner_fixations));
  }
  const double prior_sharpness = bias.sharpness;
  const BinValues prior = bias.factors;
  for (int iteration = 0; iteration < kIterationCount; ++iteration) {
    progress.reportFraction(1.0 * iteration / kIterationCount);
    BinValues simulated = makeBinValues(0);
    RunningStatistics sampled_agreement;
    Random partner_random = random.fork("partners").fork(iteration);
    simulateScanpaths(bias, scanpaths, random.fork(iteration), [&](const ObservedScanpath& scanpath, const auto& path) {
      scanpath.addSaccadeCounts(path, simulated);
      const std::vector partner =
          scanpath.sampler->sampleScanpath(bias, kSpPointCount, Random(partner_random.generateBits()));
      sampled_agreement.add(scanpath.computeAgreement(path, partner));
    });
    const double damping = std::min(0.7, 1.4 * (kIterationCount - iteration) / kIterationCount);
    if (const auto agreement = sampled_agreement.getMean()) {
      const double observed_step = (observed_agreement.getMean().value() - *agreement) / kAgreementPerLogSharpness;
      const double step = std::lerp(observed_step, std::log(prior_sharpness / bias.sharpness),
                                    kPriorCount / (kPriorCount + observed_agreement.getCount()));
      bias.sharpness = std::min(bias.sharpness * std::exp(damping * step), kMaxSharpness);
    }
    for (std::size_t feature_index = 0; feature_index < simulated.size(); ++feature_index) {
      const double scale = computeSum(observed[feature_index]) / std::max(1.0, computeSum(simulated[feature_index]));
      for (std::size_t index = 0; index < simulated[feature_index].size(); ++index) {
        double& factor = bias.factors[feature_index][index];
        const double prior_ratio = std::sqrt(factor / prior[feature_index][index]);
        const double ratio = (observed[feature_index][index] + kPriorCount / prior_ratio) /
                             (scale * simulated[feature_index][index] + kPriorCount * prior_ratio);
        factor = std::clamp(factor * std::pow(ratio, damping), kMinFactor, 1 / kMinFactor);
      }
    }
  }
}

// Ridge regression on the residuals of the prior coefficients.
void fitDurations(OculomotorBias& bias, std::span<const ObservedScanpath> scanpaths) {
  const cv::Vec3d prior(bias.log_duration_coefficients.data());
  cv::Matx33d normal_matrix = kPriorCount * cv::Matx33d::eye();
  cv::Vec3d rhs;
  std::vector<std::pair<cv::Vec3d, double>> observations;
  for (const ObservedScanpath& scanpath : scanpaths) {
    for (const Fixation& fixation : scanpath.fixations) {
      if (fixation.is_truncated || fixation.duration_ms.value_or(0) <= 0) continue;
      const cv::Vec3d terms(computeDurationTerms(scanpath.sampler->getRelativeDensity(fixation.position_px),
                                                 &fixation == scanpath.fixations.data())
                                .data());
      const double residual = std::log(*fixation.duration_ms) - terms.dot(prior);
      normal_matrix += terms * terms.t();
      rhs += terms * residual;
      observations.emplace_back(terms, residual);
    }
  }
  if (observations.empty()) return;
  const cv::Vec3d coefficient_change = normal_matrix.solve(rhs, cv::DECOMP_CHOLESKY);
  std::ranges::copy((prior + coefficient_change).val, bias.log_duration_coefficients.begin());
  std::vector<double> residuals;
  residuals.reserve(observations.size());
  for (const auto& [terms, residual] : observations) residuals.push_back(residual - terms.dot(coefficient_change));
  auto& quantiles = bias.log_duration_quantiles;
  for (std::size_t index = 0; index < quantiles.size(); ++index) {
    quantiles[index] = std::lerp(computeQuantile(residuals, (index + 0.5) / quantiles.size()), quantiles[index],
                                 kPriorCount / normal_matrix(0, 0));
  }
}

}  // namespace

OculomotorBias fitOculomotorBias(OculomotorBias bias, std::span<const ImagePrediction> predictions, Random random,
                                 const Progress& progress) {
  const std::size_t image_count = std::min(predictions.size(), kMaxImageCount);
  std::vector<ScanpathSampler> samplers;
  samplers.reserve(image_count);
  std::vector<ObservedScanpath> scanpaths;
  for (std::size_t index = 0; index < image_count; ++index) {
    const auto& [image, fixation_density] = predictions[index * predictions.size() / image_count];
    const ScanpathSampler& sampler = samplers.emplace_back(fixation_density, requirePxPerDegree(*image));
    for (const auto& [path_index, path] : std::views::enumerate(image->scanpaths)) {
      const Scanpath& partner = image->scanpaths[(path_index + 1) % image->scanpaths.size()];
      scanpaths.push_back({&sampler, image, path.fixations,
                           std::span(partner.fixations).first(&partner == &path ? 0 : partner.fixations.size()),
                           path.px_per_degree.value_or(*image->px_per_degree)});
    }
  }
  fitTargetDistribution(bias, scanpaths, random, progress);
  fitDurations(bias, scanpaths);
  return bias;
}

}  // namespace gazewright::analysis
