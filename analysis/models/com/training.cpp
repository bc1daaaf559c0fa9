#include "analysis/models/com/training.h"

#include <opencv2/core.hpp>

#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis::com {
namespace {

// Estimates P(class | hypothesis) from the hypothesis network's outputs. The paper sets this matrix manually.
cv::Mat1f estimateCombinationMatrix(const ComParameters& parameters, const TrainingData& training_data) {
  const cv::Mat1f& inputs = training_data.hypothesis.inputs;
  cv::Mat1f joint(parameters.combination.size(), 0.0F);
  for (int row = 0; row < inputs.rows; ++row) {
    const int class_index = training_data.hypothesis_classes(row);
    if (class_index < 0) continue;
    const std::vector<float> hypothesis = parameters.hypothesis({inputs[row], inputs[row] + inputs.cols});
    for (int group = 0; group < joint.rows; ++group) joint(group, class_index) += hypothesis[group];
  }
  // The pseudocount of 1 gives a near-zero row to a hypothesis that never occurs.
  for (int group = 0; group < joint.rows; ++group) joint.row(group) /= cv::sum(joint.row(group))[0] + 1;
  return joint;
}

NoveltyDetector fitNoveltyDetector(const TrainingData& training_data, const SamplingOptions& sampling,
                                   int class_index) {
  const Examples& examples = training_data.recognition;
  cv::Mat inputs;
  std::vector<double> areas_px;
  for (int row = 0; row < examples.inputs.rows; ++row) {
    if (examples.targets(row, class_index) == 0) continue;
    inputs.push_back(cv::Mat(examples.inputs.row(row)));
    areas_px.push_back(training_data.region_areas_px(row));
  }
  // No window yields all-zero features, so the detector of a class without examples rejects every input.
  if (inputs.empty()) return NoveltyDetector::fitToExamples(cv::Mat1f(1, examples.inputs.cols, 0.0F), {0}, 1);
  return NoveltyDetector::fitToExamples(inputs, std::move(areas_px),
                                        inputs.rows / std::max(sampling.samples_per_object, 1.0));
}

}  // namespace

ComParameters trainParameters(const TrainingData& training_data, const SamplingOptions& sampling, const Random& random,
                              const Progress& progress) {
  using enum nn::Optimiser;
  ComParameters parameters(sampling.groups->getClasses(), sampling.groups->getGroups());
  parameters.window_px = sampling.window_px;
  parameters.recentring.fitWeights(training_data.recentring, Adam, random.fork("re-centring"),
                                   progress.makeSubrange(0, 0.45));
  parameters.hypothesis.fitWeights(training_data.hypothesis, Adam, random.fork("hypothesis"),
                                   progress.makeSubrange(0.45, 0.6));
  parameters.recognition.fitWeights(training_data.recognition, Rprop, random.fork("recognition"),
                                    progress.makeSubrange(0.6, 0.95));
  parameters.min_background_fraction =
      0.9 *
      computeQuantile({training_data.background_fractions.begin(), training_data.background_fractions.end()}, 0.02);
  parameters.combination = estimateCombinationMatrix(parameters, training_data);
  parameters.novelty_detectors = parallelMap(
      parameters.classes.size(),
      [&](std::size_t index) { return fitNoveltyDetector(training_data, sampling, static_cast<int>(index)); },
      progress.makeSubrange(0.95, 1));
  return parameters;
}

FittedPreference fitSaccadePreference(std::span<const ViewedImage> images) {
  constexpr std::size_t kMinSaccadeCount = 30;
  constexpr double kMinDeg = 0.1;
  RunningStatistics amplitudes_deg;
  for (const ViewedImage& image : images) {
    for (const Scanpath& path : image.scanpaths) {
      for (const double amplitude_deg : computeSaccadeAmplitudesDeg(path, image.stimulus->size_px))
        amplitudes_deg.add(amplitude_deg);
    }
  }
  if (amplitudes_deg.getCount() < kMinSaccadeCount) return {.saccade_count = amplitudes_deg.getCount()};
  return {{std::max(*amplitudes_deg.getMean(), kMinDeg), std::max(*amplitudes_deg.getSd(), kMinDeg)},
          amplitudes_deg.getCount(),
          false};
}

}  // namespace gazewright::analysis::com
