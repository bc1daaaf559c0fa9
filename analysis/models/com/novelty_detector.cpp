#include "analysis/models/com/novelty_detector.h"

#include <opencv2/core.hpp>

#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis::com {

NoveltyDetector NoveltyDetector::fitToExamples(const cv::Mat1f& examples, std::vector<double> areas_px,
                                               double object_count) {
  constexpr double kMinVariance = 1e-5;
  constexpr double kMinNoiseVariance = 0.02;
  NoveltyDetector detector;
  cv::reduce(examples, detector.mean, 0, cv::REDUCE_AVG);
  cv::Mat1f covariance;
  cv::mulTransposed(examples, covariance, true, detector.mean, 1.0 / examples.rows);
  const cv::Mat1f variance = covariance.diag().t();
  cv::pow(variance + (0.3 * cv::mean(variance)[0] + kMinVariance), -0.5, detector.scale);

  cv::Mat1f eigenvalues;
  cv::eigen(covariance.mul(detector.scale.t() * detector.scale), eigenvalues, detector.axes);
  const double noise_variance =
      std::max(kMinNoiseVariance, cv::mean(eigenvalues.rowRange(kAxisCount, eigenvalues.rows))[0]);
  detector.scale /= std::sqrt(noise_variance);
  detector.axes = detector.axes.rowRange(0, kAxisCount).clone();
  for (int i = 0; i < kAxisCount; ++i)
    detector.axes.row(i) *= std::sqrt(1 - noise_variance / std::max<double>(eigenvalues(i), noise_variance));

  std::vector<double> distances(examples.rows);
  for (int i = 0; i < examples.rows; ++i)
    distances[i] = detector.computeSquaredDistance({examples[i], examples[i] + examples.cols});
  const double margin = 2.5 + 35 / std::max(object_count, 1.0);
  detector.max_squared_distance = margin * std::max(1.0, computeQuantile(std::move(distances), 0.98));
  detector.min_area_px = 0.6 * computeQuantile(std::move(areas_px), 0.02);
  return detector;
}

double NoveltyDetector::computeSquaredDistance(std::span<const float> features) const {
  cv::Mat1f offset(mean.size());
  for (int i = 0; i < mean.cols; ++i) offset(i) = (features[i] - mean(i)) * scale(i);
  double squared_distance = offset.dot(offset);
  for (int i = 0; i < kAxisCount; ++i) squared_distance -= square(axes.row(i).dot(offset));
  return squared_distance;
}

}  // namespace gazewright::analysis::com
