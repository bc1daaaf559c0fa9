#pragma once

#include <opencv2/core/mat.hpp>

#include "core/base/progress.h"
#include "core/nn/trainer.h"

namespace gazewright::analysis::com {

// An input row and a target row per example.
struct Examples {
  cv::Mat1f inputs;
  cv::Mat1f targets;

  void addExample(std::span<const float> input, std::span<const float> target);
  void append(const Examples& other);
  // Returns a view, without copying.
  [[nodiscard]] Examples sliceFirstRows(int count) const {
    return {inputs.rowRange(0, count), targets.rowRange(0, count)};
  }
};

// A network with one hidden ReLU layer. Inputs are standardised to mean 0 and a standard deviation of about 1.
class Perceptron {
 public:
  enum class OutputType {
    Regression,
    Classification  // Probabilities. 1 minus their sum is that of "no class", whose target is all zeros.
  };

  Perceptron(int input_count, int hidden_count, int output_count, OutputType output_type);

  [[nodiscard]] std::vector<float> operator()(std::span<const float> input) const;
  // Trains from random weights; `examples` must not be empty. Finally rounds the weights to their saved precision.
  void fitWeights(const Examples& examples, nn::Optimiser optimiser, Random random, const Progress& progress);

  cv::Mat1f input_mean;
  cv::Mat1f input_scale;
  nn::Network network;  // Layer widths are padded; the padding units are always inactive.

 private:
  void applyActivation(std::span<float> outputs) const;
  void standardiseInput(const float* input, float* out) const;
  void fitStandardisation(const cv::Mat1f& inputs);
  // Replaces the network's `outputs` for one example by d(loss)/d(outputs).
  void convertToGradient(std::span<float> outputs, const float* targets) const;

  int hidden_count_;
  int output_count_;
  OutputType output_type_;
};

}  // namespace gazewright::analysis::com
