#pragma once

#include <map>
#include <set>
#include <string>

#include "analysis/models/common/conspicuity/map_names.h"
#include "core/study/stimulus.h"

namespace gazewright::analysis {

// The table label of the group of all images, with or without a class.
inline constexpr std::string_view kAllImages = "(all images)";

// The mixtures that the model `combination` uses.
struct CombinationWeights {
  std::string fit_method;  // The title of the fit method.
  MapWeights all_images{};
  std::map<std::string, MapWeights> by_class;
  std::set<std::string> image_hashes;       // Of the training images.
  std::size_t simulated_subject_count = 0;  // Among the training subjects.
  bool is_builtin = false;                  // Not serialised.

  // Returns the weights of the class of `stimulus`, or `all_images` if that class has none.
  [[nodiscard]] const MapWeights& getMixture(const Stimulus& stimulus) const;
};

[[nodiscard]] Path getCombinationWeightsPath(const Path& directory);
// Replaces the weights file in `directory` atomically.
void writeCombinationWeightsFile(const Path& directory, const CombinationWeights& weights);
// Returns the fitted weights in `directory`, or else the built-in ones. Throws Error if the file is corrupt.
[[nodiscard]] CombinationWeights loadCombinationWeights(const Path& directory);

}  // namespace gazewright::analysis
