#pragma once

#include <array>
#include <utility>

#include "analysis/models/common/saliency_map.h"
#include "analysis/selection/selection.h"
#include "core/base/progress.h"
#include "core/base/random.h"

// Image-independent oculomotor biases, used to sample scanpaths from a fixation density.
namespace gazewright::analysis {

// A model's predicted fixation density for an image. All cells are non-negative.
struct FixationDensity {
  SaliencyMap density;
  SaliencyMap early_density;  // For the first kEarlyFixationCount fixations.

  [[nodiscard]] std::size_t getByteSize() const {
    return (density.cells.total() + early_density.cells.total()) * sizeof(float);
  }
};

inline constexpr int kEarlyFixationCount = 3;

inline constexpr std::array kAmplitudeEdgesDeg{1.0, 1.5, 2.0, 3.0, 4.0, 5.5, 7.0, 9.0, 12.0, 16.0, 21.0};
inline constexpr int kAmplitudeBinCount = kAmplitudeEdgesDeg.size() + 1;
inline constexpr int kDirectionBinCount = 16;  // Clockwise from rightwards.

// Each saccade falls into one bin of each feature.
enum class SaccadeFeature : std::uint8_t {
  FirstAmplitude,  // The only feature of the first saccade, which starts at the centre.
  Amplitude,
  Direction,
  DirectionChange,  // Absolute, relative to the previous saccade.
  ReturnLag,        // Fixations since gaze was within 1.5 degrees of the target: never, 1, 2, 3 to 6, or more.
};
inline constexpr std::array kFeatureBinCounts{kAmplitudeBinCount, kAmplitudeBinCount, kDirectionBinCount,
                                              kDirectionBinCount / 2 + 1, 5};
// A value for each bin of each SaccadeFeature.
using BinValues = std::array<std::vector<double>, kFeatureBinCounts.size()>;
[[nodiscard]] BinValues makeBinValues(double value);
[[nodiscard]] auto& getFeatureBins(auto& bin_values, SaccadeFeature feature) {
  return bin_values[std::to_underlying(feature)];
}

inline constexpr double kMaxSharpness = 4;
inline constexpr double kMinFactor = 1e-4;  // The maximum factor is its reciprocal.

struct OculomotorBias {
  // A target's probability is proportional to (density / surround^`surround_weight`)^`sharpness` times the `factors` of
  // the saccade's bins, where the surround is the blurred density. A predicted density is spread by the model's
  // uncertainty, so people agree more than plain samples of it do. Dividing by the surround concentrates the samples on
  // local peaks, and lets each region keep its share.
  double sharpness = 1;
  double surround_weight = 0;
  BinValues factors = makeBinValues(1);
  // The mean of log(duration_ms) is linear in {1, is_first, sqrt(density / maximum density)}.
  std::array<double, 3> log_duration_coefficients{5.3, 0, 0};
  // The quantiles of the residual from that mean, at 2%, 6%, ..., 98%.
  std::array<double, 25> log_duration_quantiles{};
};

// Returns the regressors of OculomotorBias::log_duration_coefficients.
[[nodiscard]] std::array<double, 3> computeDurationTerms(double relative_density, bool is_first);

// Appends a fixation at `target_px` to `path`, with the onset that the saccade from the previous fixation (or from
// `start_px`) implies, and a sampled duration.
void appendTimedFixation(std::vector<Fixation>& path, Point start_px, Point target_px, double relative_density,
                         double px_per_degree, const OculomotorBias& bias, Random& random);

// Samples scanpaths from a FixationDensity.
class ScanpathSampler {
 public:
  ScanpathSampler(const FixationDensity& fixation_density, double px_per_degree);

  // Returns `count` fixations, starting from the image centre, which is not included. The result for a smaller `count`
  // is a prefix of that for a larger one.
  [[nodiscard]] std::vector<Fixation> sampleScanpath(const OculomotorBias& bias, std::size_t count,
                                                     Random random) const;
  // Returns the density at `position_px` as a fraction of its maximum.
  [[nodiscard]] double getRelativeDensity(Point position_px) const {
    return density_.cells(density_.findCell(position_px));
  }

 private:
  struct LogDensity {
    cv::Mat1f centre;
    cv::Mat1f surround;
  };

  SaliencyMap density_;  // Normalised to a maximum of 1.
  LogDensity log_density_;
  LogDensity early_log_density_;
  cv::Mat1b offset_bins_;  // Per cell offset: amplitude bin * kDirectionBinCount + direction bin.
  double px_per_degree_;
};

// Adds the saccades of `path` to the bin `counts`. Skips saccades that span lost samples, or start or end off the
// image.
void countSaccades(std::span<const Fixation> path, Size image_px, double px_per_degree, BinValues& counts);

struct ImagePrediction {
  const ViewedImage* image = nullptr;
  FixationDensity fixation_density;
};

// Fits the factors so that sampled scanpaths match the subjects' bin frequencies, the sharpness so that they agree with
// each other as subjects do, and the durations. `bias` is the prior, so the result stays close to it where data are
// sparse.
[[nodiscard]] OculomotorBias fitOculomotorBias(OculomotorBias bias, std::span<const ImagePrediction> predictions,
                                               Random random, const Progress& progress = {});

}  // namespace gazewright::analysis
