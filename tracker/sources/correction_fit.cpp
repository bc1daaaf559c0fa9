#include "tracker/sources/correction_fit.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <ranges>
#include <utility>
#include <vector>

#include "core/geometry/point_statistics.h"

namespace gazewright::tracker {
namespace {

constexpr std::size_t kMinCorrectionTargetCount = 4;
constexpr std::size_t kAffineTermCount = 3;

// The terms of the gaze at one target, and the target minus that gaze.
struct TargetError {
  std::array<double, 6> terms{};
  Point error_px;

  [[nodiscard]] double computeResidualPx(std::span<const Point> coefficients) const {
    Point residual_px = error_px;
    for (const auto& [coefficient, term] : std::views::zip(coefficients, terms)) residual_px += coefficient * -term;
    return norm(residual_px);
  }
};

std::vector<Point> solveCoefficients(std::span<const TargetError> errors, std::size_t term_count) {
  std::vector<Point> coefficients(term_count);
  if (term_count == 0) return coefficients;
  cv::Mat1d design(static_cast<int>(errors.size()), static_cast<int>(term_count));
  cv::Mat1d observations(design.rows, 2);
  for (int row = 0; row < design.rows; ++row) {
    std::copy_n(errors[row].terms.begin(), term_count, design[row]);
    observations(row, 0) = errors[row].error_px.x;
    observations(row, 1) = errors[row].error_px.y;
  }
  cv::Mat1d solution;
  cv::solve(design, observations, solution, cv::DECOMP_SVD);
  for (int row = 0; row < solution.rows; ++row) coefficients[row] = {solution(row, 0), solution(row, 1)};
  return coefficients;
}

std::vector<TargetError> omitTarget(std::vector<TargetError> errors, std::size_t index) {
  errors.erase(errors.begin() + static_cast<std::ptrdiff_t>(index));
  return errors;
}

double crossValidateRmsPx(const std::vector<TargetError>& errors, std::size_t term_count) {
  double squared_sum = 0;
  for (std::size_t index = 0; index < errors.size(); ++index)
    squared_sum += square(errors[index].computeResidualPx(solveCoefficients(omitTarget(errors, index), term_count)));
  return std::sqrt(squared_sum / static_cast<double>(errors.size()));
}

// Finds the affine fit without two targets that has the least residual. Each of the two is an outlier if its residual
// is far above those of the others. Removing one target at a time would let two outliers mask each other.
std::vector<TargetError> removeMissedTargets(std::vector<TargetError> errors, double min_outlier_px) {
  constexpr std::size_t kMinRetainedCount = 5;
  constexpr double kOutlierFactor = 6;
  if (errors.size() < kMinRetainedCount + 2) return errors;
  std::vector<Point> best_coefficients;
  std::optional<double> best_rms_px;
  for (std::size_t second = 1; second < errors.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const std::vector<TargetError> retained = omitTarget(omitTarget(errors, second), first);
      std::vector<Point> coefficients = solveCoefficients(retained, kAffineTermCount);
      double squared_sum = 0;
      for (const TargetError& error : retained) squared_sum += square(error.computeResidualPx(coefficients));
      const double rms_px = std::sqrt(squared_sum / static_cast<double>(retained.size()));
      if (best_rms_px && *best_rms_px <= rms_px) continue;
      best_rms_px = rms_px;
      best_coefficients = std::move(coefficients);
    }
  }
  const double threshold_px = std::max(min_outlier_px, kOutlierFactor * best_rms_px.value());
  std::erase_if(errors,
                [&](const TargetError& error) { return error.computeResidualPx(best_coefficients) > threshold_px; });
  return errors;
}

std::vector<Point> fitChannelCorrection(const std::vector<TargetError>& all_errors, Size screen_px) {
  constexpr double kRequiredErrorRatio = 0.8;  // Of more terms to fewer.
  const double diagonal_px = std::hypot(screen_px.width, screen_px.height);
  const std::vector<TargetError> errors = removeMissedTargets(all_errors, 0.03 * diagonal_px);
  std::size_t best_term_count = 0;
  double best_rms_px = crossValidateRmsPx(errors, 0);
  for (const std::size_t term_count : {1UZ, kAffineTermCount, 6UZ}) {
    if (errors.size() < term_count + 2) break;
    const double rms_px = crossValidateRmsPx(errors, term_count);
    // An improvement of under a pixel is rounding, and an error of a tenth of the screen is unrelated gaze.
    if (rms_px > std::min({kRequiredErrorRatio * best_rms_px, best_rms_px - 1, 0.1 * diagonal_px})) continue;
    best_term_count = term_count;
    best_rms_px = rms_px;
  }
  return solveCoefficients(errors, best_term_count);
}

}  // namespace

CorrectionTarget CorrectionTarget::fromSamples(Point target_px, Interval interval,
                                               std::span<const TrackerSample> samples) {
  const auto find_sample = [&](double time_ms) {
    return std::ranges::lower_bound(samples, time_ms, {}, &TrackerSample::time_ms);
  };
  const std::span second_half(find_sample(interval.from_ms + interval.getDurationMs() / 2),
                              find_sample(interval.to_ms));
  CorrectionTarget target{target_px};
  for (std::size_t channel = 0; channel < target.gaze_px.size(); ++channel) {
    std::vector<Point> positions_px;
    for (const TrackerSample& sample : second_half) {
      if (const std::optional<Point>& position_px = sample.eyes[channel].position) positions_px.push_back(*position_px);
    }
    if (!positions_px.empty() && 3 * positions_px.size() >= second_half.size())
      target.gaze_px[channel] = computeMedianPoint(positions_px);
  }
  return target;
}

std::optional<TrackerCorrection> fitTrackerCorrection(std::span<const CorrectionTarget> targets, Size screen_px,
                                                      double from_ms) {
  TrackerCorrection correction{from_ms, screen_px};
  bool has_channel = false;
  for (std::size_t channel = 0; channel < correction.coefficients.size(); ++channel) {
    std::vector<TargetError> errors;
    for (const CorrectionTarget& target : targets) {
      if (const std::optional<Point>& gaze_px = target.gaze_px[channel])
        errors.push_back({correction.computeTerms(*gaze_px), target.target_px - *gaze_px});
    }
    if (errors.size() < kMinCorrectionTargetCount) {
      // Pupil Core, for example, reports a single eye only now and then, with the same error as its combined gaze.
      correction.coefficients[channel] = correction.coefficients[std::to_underlying(Eye::Mean)];
      continue;
    }
    has_channel = true;
    correction.coefficients[channel] = fitChannelCorrection(errors, screen_px);
  }
  return has_channel ? std::optional(correction) : std::nullopt;
}

}  // namespace gazewright::tracker
