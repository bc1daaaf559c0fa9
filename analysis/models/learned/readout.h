#pragma once

#include "analysis/models/common/conspicuity/map_names.h"
#include "analysis/models/common/density/oculomotor_bias.h"
#include "analysis/models/learned/feature_maps.h"

// The part of the model that a study can refit. The log density is a weighted sum of features: the network's outputs,
// the position features and the 16 conspicuity maps.
namespace gazewright::analysis::learned {

inline constexpr int kFeatureCount = kOutputChannels + kPositionFeatureCount + kMapCount;
using Readout = std::array<double, kFeatureCount>;

// Selects only the network's gaze channel.
inline constexpr Readout kDefaultReadout{1};

[[nodiscard]] std::string getFeatureName(int feature_index);

class ReadoutFeatures {
 public:
  // The conspicuity map features are 0 unless `include_maps` is true.
  ReadoutFeatures(const Ensemble& ensemble, const QImage& image, double px_per_degree, bool include_maps);

  [[nodiscard]] static bool needsConspicuityMaps(const Readout& readout);
  [[nodiscard]] FixationDensity computeDensity(const Readout& readout) const;
  // A row per feature, and a column per cell.
  [[nodiscard]] const cv::Mat1f& getStack() const { return stack_; }
  // Returns one row with the fraction of the fixations on `image` in each cell, or zeros if none is on the image.
  [[nodiscard]] cv::Mat1f computeFixationFractions(const ViewedImage& image) const;

 private:
  cv::Mat1f stack_;
  cv::Size grid_;
  Size image_px_;
};

// Reads the stimulus file of `image`. Errors are prefixed with its path.
[[nodiscard]] ReadoutFeatures computeReadoutFeatures(const Ensemble& ensemble, const ViewedImage& image,
                                                     bool include_maps);

struct ReadoutExample {
  cv::Mat1f stack;
  cv::Mat1f fixation_fractions;
};

// Maximises the likelihood of the fixations, with equal weight per image and a normal prior centred on kDefaultReadout.
[[nodiscard]] Readout fitReadout(std::span<const ReadoutExample> examples, const Progress& progress = {});

}  // namespace gazewright::analysis::learned
