#pragma once

#include <memory>
#include <set>
#include <string>

#include "analysis/models/com/novelty_detector.h"
#include "analysis/models/com/perceptron.h"
#include "core/base/files.h"

namespace gazewright::analysis::com {

// A gamma distribution of saccade amplitudes. The defaults are fitted to the subjects of OSIE.
struct SaccadePreference {
  double mean_deg = 6.0;
  double sd_deg = 5.4;

  // Omits the normalisation constant.
  [[nodiscard]] double computeLogLikelihood(double amplitude_deg) const;
};

// All trained parameters of the model.
struct ComParameters {
  static constexpr std::size_t kMaxClasses = 200;

  // Creates untrained networks with the paper's layer sizes.
  ComParameters(std::vector<std::string> class_names, std::vector<std::string> group_names);

  // Eq. 10: returns `class_probabilities` weighted by the hypothesis network's `group_probabilities`.
  [[nodiscard]] std::vector<float> combineScores(std::span<const float> group_probabilities,
                                                 std::span<const float> class_probabilities) const;

  std::vector<std::string> classes;
  std::vector<std::string> groups;  // The coarse classes of the hypothesis network.
  double window_px = 0;             // Side of the recognition window, in retina pixels.
  Perceptron recentring;            // Outputs the shift in units of half the window side.
  Perceptron hypothesis;
  Perceptron recognition;
  cv::Mat1f combination;  // P(class | hypothesis): a row per hypothesis, a column per class.
  std::vector<NoveltyDetector> novelty_detectors;
  double min_background_fraction = 0;  // Images with less background count as cluttered.
  SaccadePreference saccade_preference;
  std::set<std::string> image_hashes;  // Of the training images.
};

[[nodiscard]] std::string toBytes(const ComParameters& parameters);
// Throws an Error that names `source` if `bytes` are corrupt or have another format version.
[[nodiscard]] ComParameters parseParameters(std::string_view bytes, const std::string& source);

[[nodiscard]] Path getParametersPath(const Path& model_directory);
// `model_directory` is empty if there is no study.
[[nodiscard]] bool hasFittedParameters(const Path& model_directory);
// Returns the fitted parameters in `model_directory`, or else the built-in ones.
[[nodiscard]] std::shared_ptr<const ComParameters> loadParameters(const Path& model_directory);

}  // namespace gazewright::analysis::com
