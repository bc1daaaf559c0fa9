#include <algorithm>
#include <format>

#include "analysis/evaluation/fitting/com_score.h"
#include "analysis/evaluation/fitting/model_fit.h"
#include "analysis/evaluation/shared_columns.h"
#include "analysis/models/com/training.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

// The distinct images that have at least one AOI with a class.
struct LabelledImages {
  std::vector<const ViewedImage*> images;
  std::set<std::string> classes;
  std::vector<double> sizes_px;  // sqrt(area) of each AOI with a class, in retina pixels.
};

LabelledImages collectLabelledImages(std::span<const ViewedImage> images) {
  LabelledImages labelled;
  std::set<std::string> hashes;
  for (const ViewedImage& image : images) {
    const Stimulus& stimulus = *image.stimulus;
    const auto has_class = [](const Aoi& aoi) { return !aoi.object_class.empty(); };
    if (std::ranges::none_of(stimulus.aois, has_class)) continue;
    // Skip duplicate images, which would leak from the training set into the test set.
    if (!hashes.insert(stimulus.hash).second) continue;
    labelled.images.push_back(&image);
    for (const Aoi& aoi : stimulus.aois) {
      if (!has_class(aoi)) continue;
      labelled.classes.insert(aoi.object_class);
      labelled.sizes_px.push_back(std::sqrt(computeArea(aoi.region)) *
                                  com::Retina::computeScale(stimulus.size_px, image.px_per_degree));
    }
  }
  if (labelled.images.size() < 2) {
    throw Error(
        "fitting com needs AOIs with a class on at least two different images (one for training, one for testing), "
        "but the image count is {}; assign classes to the AOIs (the column 'category' of objects.csv in a dataset)",
        labelled.images.size());
  }
  requireOption(labelled.classes.size() <= com::ComParameters::kMaxClasses, "the number of AOI classes",
                labelled.classes.size(), std::format("com supports at most {}", com::ComParameters::kMaxClasses));
  return labelled;
}

// Limits the total sample count, so that training time is bounded for any study size.
com::SamplingOptions makeSamplingOptions(const LabelledImages& labelled, const com::ClassGroups& groups) {
  constexpr double kMaxTotalSamples = 20'000;
  constexpr double kMaxSamplesPerObject = 40;
  constexpr double kWindowToObjectRatio = 2.1;
  return {.groups = &groups,
          .window_px = std::clamp(kWindowToObjectRatio * computeMedian(labelled.sizes_px), 50.0, 280.0),
          .samples_per_object =
              std::min(kMaxSamplesPerObject, kMaxTotalSamples / static_cast<double>(labelled.sizes_px.size()))};
}

// Returns the training data of all images, and its prefix from the first `training_image_count` images.
std::pair<com::TrainingData, com::TrainingData> sampleAllImages(const LabelledImages& labelled,
                                                                std::size_t training_image_count,
                                                                const com::SamplingOptions& sampling,
                                                                const Random& random, const Progress& progress) {
  const auto sample_image = [&](std::size_t index) {
    const ViewedImage& image = *labelled.images[index];
    return com::sampleTrainingData(com::Retina::fromImage(image), image.stimulus->aois, sampling, random.fork(index));
  };
  std::vector<com::TrainingData> by_image = parallelMap(labelled.images.size(), sample_image, progress);
  com::TrainingData all_data;
  com::TrainingData::RowCounts training_row_counts{};
  for (std::size_t index = 0; index < by_image.size(); ++index) {
    all_data.append(std::exchange(by_image[index], {}));
    if (index < training_image_count) training_row_counts = all_data.getRowCounts();
  }
  if (std::ranges::min(training_row_counts) == 0)
    throw Error("cannot fit com: the AOIs with a class cover no pixels, so there are no training examples");
  return {all_data, all_data.sliceFirstRows(training_row_counts)};
}

Table makeCombinationTable(const com::ComParameters& parameters) {
  Table table(appendColumns({"hypothesis"}, parameters.classes));
  for (int group = 0; group < parameters.combination.rows; ++group) {
    std::vector<Cell>& row = table.rows.emplace_back(1, Cell(parameters.groups[group]));
    for (int k = 0; k < parameters.combination.cols; ++k) row.emplace_back(double{parameters.combination(group, k)});
  }
  return table;
}

Table makeSaccadeTable(const com::FittedPreference& fitted, std::size_t simulated_subject_count) {
  Table table({"source", "saccades", {"mean", kDegrees}, {"sd", kDegrees}, columns::kSimulatedSubjects});
  table.addRow({fitted.is_default ? "built in" : "subjects", fitted.saccade_count, fitted.preference.mean_deg,
                fitted.preference.sd_deg, simulated_subject_count});
  return table;
}

}  // namespace

ComFitReport fitComModel(const ModelContext& context, const Progress& progress) {
  constexpr std::size_t kHoldOutDivisor = 5;
  LabelledImages labelled = collectLabelledImages(context.images);
  const com::ClassGroups groups(labelled.classes, context.models_directory);
  const com::SamplingOptions sampling = makeSamplingOptions(labelled, groups);
  const Random random(context.seed);
  random.fork("split").shuffle(labelled.images);
  const std::size_t test_count = std::max<std::size_t>(1, labelled.images.size() / kHoldOutDivisor);
  const std::size_t training_count = labelled.images.size() - test_count;
  const auto [all_data, training_data] =
      sampleAllImages(labelled, training_count, sampling, random.fork("lessons"), progress.makeSubrange(0, 0.4));

  // `test_parameters` are scored on held-out images. `final_parameters` are trained on all images and saved.
  com::ComParameters test_parameters =
      com::trainParameters(training_data, sampling, random, progress.makeSubrange(0.4, 0.65));
  com::ComParameters final_parameters =
      com::trainParameters(all_data, sampling, random, progress.makeSubrange(0.65, 0.95));
  const com::FittedPreference saccades = com::fitSaccadePreference(context.images);
  test_parameters.saccade_preference = final_parameters.saccade_preference = saccades.preference;

  const auto score_image = [&](std::size_t index) {
    const ViewedImage& image = *labelled.images[training_count + index];
    return RecognitionScore::scoreRun(image, com::ScanpathGenerator(com::Retina::fromImage(image), test_parameters,
                                                                    com::EnabledStages::fromOptions(context.options)));
  };
  RecognitionScore score;
  for (const RecognitionScore& image_score : parallelMap(test_count, score_image, progress.makeSubrange(0.95, 1)))
    score.merge(image_score);

  for (const ViewedImage* image : labelled.images) final_parameters.image_hashes.insert(image->stimulus->hash);
  writeAtomically(com::getParametersPath(context.models_directory), com::toBytes(final_parameters));
  return {score.makeSummaryTable(), score.makeConfusionTable(final_parameters.classes),
          makeCombinationTable(final_parameters), makeSaccadeTable(saccades, countSimulatedSubjects(context.images))};
}

}  // namespace gazewright::analysis
