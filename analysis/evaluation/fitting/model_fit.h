#pragma once

#include "analysis/models/common/model.h"
#include "core/base/table.h"

// Each function fits a model to `context.images`, then replaces its weights in `context.models_directory`. It throws
// Error, preserving the old weights, if the data are insufficient.
namespace gazewright::analysis {

struct LearnedFitReport {
  Table scores;  // Cross-validated by image, and for the built-in weights.
  Table images;
  Table weights;
};
// Refits the readout and the oculomotor bias, with the network frozen. Needs fixations on two different images.
LearnedFitReport fitLearned(const ModelContext& context, const Progress& progress);

struct CombinationFitReport {
  Table scores;  // Privitera et al., Table 1, cross-validated by image.
  Table weights;
  Table scanpath_summary;
  Table scanpaths;  // A*, the mixture for each scanpath.
};
// Fits a mixture for each image class and one for all images.
CombinationFitReport fitCombination(const ModelContext& context, const Progress& progress);

struct ComFitReport {
  Table score;      // On held-out images.
  Table confusion;  // On held-out images.
  Table combination;
  Table saccades;
};
// Trains the model on the AOIs that have a class, and fits the saccade amplitude distribution to the subjects.
ComFitReport fitComModel(const ModelContext& context, const Progress& progress);

// The tables of any of the reports above, for output. The first holds the held-out score.
struct FitTable {
  std::string name;  // Of the file or tab.
  Table table;
};
using FitReport = std::vector<FitTable>;

inline constexpr std::array kFittableModels{BuiltinModel::Learned, BuiltinModel::Combination, BuiltinModel::Com};

// Throws Error unless `id` is one of kFittableModels.
FitReport fitModel(const ModelId& id, const ModelContext& selected_context, const Progress& progress);

}  // namespace gazewright::analysis
