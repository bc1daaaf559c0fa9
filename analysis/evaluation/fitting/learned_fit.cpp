#include "analysis/evaluation/fitting/density_scores.h"
#include "analysis/evaluation/fitting/folds.h"
#include "analysis/evaluation/fitting/model_fit.h"
#include "analysis/evaluation/shared_columns.h"
#include "analysis/models/learned/weights.h"

namespace gazewright::analysis {
namespace {

struct FitImage {
  const ViewedImage* image;
  learned::ReadoutFeatures features;
  std::size_t fold_index = 0;
  FitScores fitted_scores;
  FitScores builtin_scores;
};

learned::Weights fitExcludingFold(std::span<const FitImage> fit_images, std::size_t fold_index, Random random,
                                  const Progress& progress) {
  learned::Weights weights{.network_hash = learned::getBuiltinWeights().network_hash};
  std::vector<learned::ReadoutExample> examples;
  for (const FitImage& fit_image : fit_images) {
    if (fit_image.fold_index != fold_index)
      examples.push_back(
          {fit_image.features.getStack(), fit_image.features.computeFixationFractions(*fit_image.image)});
  }
  weights.readout = learned::fitReadout(examples, progress.makeSubrange(0, 0.4));
  std::vector<ImagePrediction> predictions;
  for (const FitImage& fit_image : fit_images) {
    if (fit_image.fold_index == fold_index) continue;
    predictions.push_back({fit_image.image, fit_image.features.computeDensity(weights.readout)});
    weights.image_hashes.insert(fit_image.image->stimulus->hash);
  }
  weights.oculomotor_bias = fitOculomotorBias(learned::getBuiltinWeights().oculomotor_bias, predictions, random,
                                              progress.makeSubrange(0.4, 1));
  return weights;
}

bool isNetworkTrainingImage(const FitImage& fit_image) {
  return fit_image.image->stimulus->isListedIn(learned::getBuiltinWeights().image_hashes);
}

LearnedFitReport makeLearnedReport(std::span<const FitImage> fit_images, std::size_t fold_count,
                                   const learned::Weights& weights) {
  Table scores(appendSummaryColumns(
      {"weights", columns::kImages, columns::kFittedImages, "folds", columns::kSimulatedSubjects}));
  Table images({"weights", columns::kImage, "fold", columns::kFitted, columns::kSimulatedSubjects});
  for (const std::string_view name : kFitScoreNames) images.columns.emplace_back(name);
  for (const auto& [name, member] :
       {std::pair("study", &FitImage::fitted_scores), {"shipped", &FitImage::builtin_scores}}) {
    std::vector<FitScores> by_image;
    for (const FitImage& fit_image : fit_images) {
      const FitScores& image_scores = by_image.emplace_back(fit_image.*member);
      images.addRow({name, fit_image.image->stimulus->getName(), fit_image.fold_index,
                     isNetworkTrainingImage(fit_image), weights.simulated_subject_count});
      images.rows.back().append_range(image_scores);
    }
    scores.appendRow(
        appendSummaryCells({name, fit_images.size(), std::ranges::count_if(fit_images, isNetworkTrainingImage),
                            member == &FitImage::fitted_scores ? fold_count : Cell(), weights.simulated_subject_count},
                           by_image));
  }
  Table readout({"feature", "weight", "shipped_weight"});
  for (int index = 0; index < learned::kFeatureCount; ++index)
    readout.addRow(
        {learned::getFeatureName(index), weights.readout[index], learned::getBuiltinWeights().readout[index]});
  return {scores, images, readout};
}

}  // namespace

LearnedFitReport fitLearned(const ModelContext& context, const Progress& progress) {
  std::vector<const ViewedImage*> viewed_images;
  for (const ViewedImage& image : context.images) {
    if (!collectFixatedPositions(image).empty()) viewed_images.push_back(&image);
  }
  const Random random(context.seed);
  const auto [fold_indices, fold_count] = assignFolds(viewed_images, random);
  if (fold_count < 2) {
    throw Error(
        "fitting needs fixations on at least two different images, but the image count is {}; run a subject, or import "
        "a dataset",
        fold_count);
  }
  constexpr double kFeatureProgress = 0.4;
  std::vector<FitImage> fit_images = parallelMap(
      viewed_images.size(),
      [&](std::size_t index) {
        return FitImage{viewed_images[index],
                        learned::computeReadoutFeatures(learned::getBuiltinEnsemble(), *viewed_images[index], true),
                        fold_indices[index]};
      },
      progress.makeSubrange(0, kFeatureProgress));
  const auto get_fold_progress = [&](double fold_index) {
    return progress.makeSubrange(kFeatureProgress, 1)
        .makeSubrange(fold_index / (fold_count + 1.0), (fold_index + 1) / (fold_count + 1.0));
  };
  for (std::size_t fold_index = 0; fold_index < fold_count; ++fold_index) {
    const learned::Weights weights = fitExcludingFold(fit_images, fold_index, random, get_fold_progress(fold_index));
    const auto score_image = [&](const FitImage& fit_image, const learned::Weights& scored_weights) {
      return scorePrediction({fit_image.image, fit_image.features.computeDensity(scored_weights.readout)},
                             scored_weights.oculomotor_bias, random.fork(fit_image.image->stimulus->getName()));
    };
    parallelFor(fit_images.size(), [&](std::size_t index) {
      if (fit_images[index].fold_index != fold_index) return;
      fit_images[index].fitted_scores = score_image(fit_images[index], weights);
      fit_images[index].builtin_scores = score_image(fit_images[index], learned::getBuiltinWeights());
    });
  }
  learned::Weights weights = fitExcludingFold(fit_images, fold_count, random, get_fold_progress(fold_count));
  weights.simulated_subject_count = countSimulatedSubjects(context.images);
  LearnedFitReport report = makeLearnedReport(fit_images, fold_count, weights);
  progress.reportFraction(1);  // Last cancellation point.
  learned::writeWeights(context.models_directory, weights);
  return report;
}

}  // namespace gazewright::analysis
