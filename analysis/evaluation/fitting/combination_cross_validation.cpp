#include "analysis/evaluation/fitting/combination_cross_validation.h"

#include <atomic>
#include <map>

#include "analysis/evaluation/fitting/folds.h"
#include "analysis/metrics/sp.h"
#include "analysis/models/centre/centre_model.h"
#include "analysis/models/combination/weights.h"
#include "analysis/models/random/random_model.h"

namespace gazewright::analysis {
namespace {

constexpr std::string_view kSingleImageReason = "a single image cannot be cross-validated";

// One fit of a group: trained on `training` and scored on `held_out`.
struct Fold {
  ImageGroup* group = nullptr;
  std::vector<const ImageFitData*> training;
  std::vector<const ImageFitData*> held_out;  // Empty for the final fit, whose weights are saved.
  std::array<ExpectedWeights, kFitMethodCount> weights;
  std::optional<std::size_t> best_map_index;
};

std::vector<ImageGroup> groupImagesByClass(std::span<const ImageFitData> fit_data) {
  ImageGroup all_images{std::string(kAllImages)};
  std::map<std::string, std::vector<const ImageFitData*>> classes;
  for (const ImageFitData& image : fit_data) {
    all_images.images.push_back(&image);
    if (const std::string& name = image.image->stimulus->image_class; !name.empty()) classes[name].push_back(&image);
  }
  std::vector<ImageGroup> groups{std::move(all_images)};
  for (auto& [name, images] : classes) groups.push_back({name, std::move(images)});
  std::ranges::sort(groups.begin() + 1, groups.end(), isNaturalLess, &ImageGroup::name);
  return groups;
}

void addFolds(ImageGroup& group, Random random, std::vector<Fold>& folds) {
  const auto [fold_indices, fold_count] =
      assignFolds(std::vector(std::from_range, group.images | std::views::transform(&ImageFitData::image)), random);
  for (std::size_t fold_index = 0; fold_index < fold_count; ++fold_index) {
    Fold& fold = folds.emplace_back(Fold{&group});
    for (const auto& [image, image_fold_index] : std::views::zip(group.images, fold_indices))
      (image_fold_index == fold_index ? fold.held_out : fold.training).push_back(image);
  }
  // A class with one image would overfit, so it falls back to the weights of all images.
  folds.push_back({&group, fold_count > 1 || group.name == kAllImages ? group.images : decltype(group.images)()});
}

void fitFolds(std::vector<Fold>& folds, const Random& random, const Progress& progress) {
  std::atomic<double> completed_count = 0;
  const auto get_completed_fraction = [&] { return completed_count / static_cast<double>(folds.size()); };
  // A fold of a large class is slow, so it polls for cancellation during the fit.
  const Progress fold_progress([&](double) { progress.reportFraction(get_completed_fraction()); }, {});
  const auto fit_fold = [&](std::size_t index) {
    Fold& fold = folds[index];
    fold.best_map_index = findBestMap(fold.training);
    for (std::size_t method_index = 0; method_index < kFitMethodCount; ++method_index) {
      fold.weights[method_index] = fold.training.empty()
                                       ? std::unexpected(kSingleImageReason)
                                       : fitClassWeights(static_cast<ClassFitMethod>(method_index), fold.training,
                                                         random.fork(fold.group->name), fold_progress);
    }
    completed_count += 1;
  };
  parallelFor(folds.size(), fit_fold, progress);
}

RunningStatistics computeSpAgainst(const ViewedImage& image, const Scanpath& predictor) {
  RunningStatistics scores;
  for (const Scanpath& path : image.scanpaths) {
    if (predictor.kind != ViewerKind::Model && path.getSubject() == predictor.getSubject()) continue;
    const bool has_enough_points = predictor.fixations.size() >= kSpPointCount;
    scores.add(has_enough_points ? computeSp(path.fixations, predictor.getFirstFixations(kSpPointCount),
                                             path.px_per_degree.value_or(*image.px_per_degree))
                                 : std::nullopt);
  }
  return scores;
}

RunningStatistics makeMissingScores(const ViewedImage& image) {
  return computeSpAgainst(image, {.kind = ViewerKind::Model});
}

struct HeldOutScores {
  RunningStatistics between_subjects;
  RunningStatistics centre;
  RunningStatistics random;
  std::vector<std::array<RunningStatistics, kFitMethodCount>> fits;  // Per fold that held out the image.
};

void addScores(const ImageFitData& image, const Fold& fold, const HeldOutScores& scores, std::size_t fold_index) {
  constexpr std::string_view kEmptyScanpathReason = "a scanpath without fixations";
  constexpr std::string_view kFlatMapReason = "a flat map, or a scanpath without fixations";
  ImageGroup& group = *fold.group;
  for (auto [group_score, sp, weights] : std::views::zip(group.fits, scores.fits[fold_index], fold.weights))
    group_score.addImage(sp, weights.error_or(kFlatMapReason));
  group.best_map.addImage(fold.best_map_index ? image.sp_by_map[*fold.best_map_index] : makeMissingScores(*image.image),
                          fold.training.empty() ? kSingleImageReason : kFlatMapReason);
  group.mean_of_maps.addImage(image.mean_map_sp, kFlatMapReason);
  group.between_subjects.addImage(scores.between_subjects, "no other subject, or one with fewer than seven fixations");
  group.centre.addImage(scores.centre, kEmptyScanpathReason);
  group.random.addImage(scores.random, kEmptyScanpathReason);
}

}  // namespace

void GroupScore::addImage(const RunningStatistics& sp, std::string_view missing_reason) {
  scanpath_sp.merge(sp);
  image_sp.add(sp.getMean());
  if (sp.getMissingCount() > 0 || sp.getCount() == 0) reason = missing_reason;
}

std::vector<ImageGroup> crossValidateCombination(std::span<const ImageFitData> fit_data, const ModelContext& context,
                                                 const Progress& progress) {
  std::vector<ImageGroup> groups = groupImagesByClass(fit_data);
  std::vector<Fold> folds;
  const Random random(context.seed);
  for (ImageGroup& group : groups) addFolds(group, random.fork(group.name), folds);
  fitFolds(folds, random, progress.makeSubrange(0, 0.6));

  std::vector<std::vector<const Fold*>> test_folds(fit_data.size());
  for (const Fold& fold : folds) {
    for (const ImageFitData* image : fold.held_out) test_folds[image - fit_data.data()].push_back(&fold);
    if (!fold.held_out.empty()) continue;
    fold.group->weights = fold.weights;
    fold.group->best_map_index = fold.best_map_index;
  }

  const auto centre_model = makeCentreModel(context);
  const auto random_model = makeRandomModel(context);
  const auto score_image = [&](std::size_t index) {
    const ViewedImage& image = *fit_data[index].image;
    HeldOutScores scores{.centre = computeSpAgainst(image, centre_model->predictScanpath(image, kSpPointCount)),
                         .random = computeSpAgainst(image, random_model->predictScanpath(image, kSpPointCount))};
    for (const Scanpath& other : image.scanpaths) scores.between_subjects.merge(computeSpAgainst(image, other));
    const MapScorer scorer(image);
    const auto score_mixture = [&](const ExpectedWeights& weights) {
      if (!weights) return makeMissingScores(image);
      const SaliencyMap map = computeMixtureMap(scorer.getMaps(), *weights, context.hasOption(kCentrePriorOption));
      return scorer.scoreMap(map, parseSelector(context.options)).summariseSp();
    };
    for (const Fold* fold : test_folds[index]) {
      std::ranges::transform(fold->weights, scores.fits.emplace_back().begin(), score_mixture);
    }
    return scores;
  };
  const std::vector<HeldOutScores> scores = parallelMap(fit_data.size(), score_image, progress.makeSubrange(0.6, 1));
  for (std::size_t index = 0; index < fit_data.size(); ++index) {
    for (std::size_t i = 0; i < test_folds[index].size(); ++i)
      addScores(fit_data[index], *test_folds[index][i], scores[index], i);
  }
  return groups;
}

}  // namespace gazewright::analysis
