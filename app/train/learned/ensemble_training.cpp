#include "app/train/learned/ensemble_training.h"

#include <list>
#include <mutex>
#include <numeric>

#include "analysis/evaluation/fitting/density_scores.h"
#include "analysis/models/learned/weights.h"
#include "app/train/learned/network_training.h"
#include "app/train/scene_dataset.h"
#include "core/base/csv_reader.h"

namespace gazewright::train::learned {
namespace {

using namespace analysis;
using namespace analysis::learned;

constexpr double kSurroundWeight = 0.65;  // The other parameters of OculomotorBias are fitted for this value.

// Returns labels keyed by image name, then by object name. Empty unless the dataset has masks.
std::map<std::string, std::map<std::string, LabelBits>> readLabels(const Path& directory) {
  std::map<std::string, std::map<std::string, LabelBits>> labels;
  if (!std::filesystem::is_directory(directory / "masks")) return labels;
  CsvReader csv(directory / "objects.csv", {"image", "object", "attributes"});
  while (csv.readRow()) {
    LabelBits label_bits = 1 << kObjectChannel;
    for (const auto attribute : csv.getText(csv.findColumn("attributes")) | std::views::split('|')) {
      const auto* const match = std::ranges::find(kAttributes, std::string_view(attribute));
      if (match != kAttributes.end()) label_bits |= 1 << (kObjectChannel + 1 + (match - kAttributes.begin()));
    }
    labels[std::string(csv.getText(csv.findColumn("image")))][std::string(csv.getText(csv.findColumn("object")))] =
        label_bits;
  }
  return labels;
}

struct DatasetSplit {
  DatasetSplit(const Path& path, bool use_hold_out) : directory(path), dataset(readTrainingSet(path)) {
    constexpr int kHoldOutInterval = 5;
    for (int index = 0; ViewedImage& image : makeViewedImages(dataset)) {
      (use_hold_out && index++ % kHoldOutInterval == 0 ? held_out : training).push_back(std::move(image));
    }
    if (training.empty()) throw Error("{}: no training images remain after excluding held-out images", path.string());
  }

  Path directory;
  Dataset dataset;
  std::vector<ViewedImage> training;
  std::vector<ViewedImage> held_out;
};

std::vector<TrainingImage> loadTrainingImages(const std::list<DatasetSplit>& splits) {
  std::vector<TrainingImage> images;
  for (const DatasetSplit& split : splits) {
    auto labels = readLabels(split.directory);
    for (const ViewedImage& image : split.training) images.emplace_back(image, labels[image.stimulus->getName()]);
  }
  return images;
}

Ensemble trainEnsemble(std::span<const TrainingImage> images, int batch_count, Random random,
                       const Progress& progress) {
  Ensemble ensemble;
  std::mutex mutex;
  std::array<double, Ensemble::kZooms.size()> member_progress{};
  parallelFor(member_progress.size(), [&](std::size_t index) {
    const auto report_progress = [&](double fraction) {
      const std::scoped_lock lock(mutex);
      member_progress[index] = fraction;
      progress.reportFraction(std::reduce(member_progress.begin(), member_progress.end()) / member_progress.size());
    };
    ensemble.members[index] = trainNetwork(images, batch_count, random.fork(index), {report_progress, {}});
  });
  return ensemble;
}

std::vector<ImagePrediction> predictDensities(const Ensemble& ensemble, const std::vector<ViewedImage>& images) {
  return parallelMap(images.size(), [&](std::size_t index) {
    return ImagePrediction{&images[index],
                           computeReadoutFeatures(ensemble, images[index], false).computeDensity(kDefaultReadout)};
  });
}

}  // namespace

Table trainWeights(const TrainingOptions& options, const Path& output_directory, const Progress& progress) {
  requireOption(!options.dataset_directories.empty(), "the number of datasets", 0, "must be positive");
  std::list<DatasetSplit> splits;
  Weights weights;
  for (const Path& directory : options.dataset_directories) {
    for (const ViewedImage& image : splits.emplace_back(directory, options.use_hold_out).training) {
      (void)requirePxPerDegree(image);
      weights.image_hashes.insert(image.stimulus->hash);
    }
  }
  StagingDirectory staging(output_directory);
  const Random random(options.seed);
  const std::string bytes =
      options.keeps_network
          ? getBuiltinEnsemble().serialiseWeights()
          : trainEnsemble(loadTrainingImages(splits), options.batch_count, random, progress).serialiseWeights();
  writeAtomically(getNetworkPath(staging.getPath()), bytes);
  Ensemble ensemble;
  ensemble.loadWeights(bytes);  // Applies the rounding of the saved weights.
  weights.network_hash = computeFileHash(getNetworkPath(staging.getPath()));
  weights.oculomotor_bias = fitOculomotorBias({.surround_weight = kSurroundWeight},
                                              predictDensities(ensemble, splits.front().training), random);
  writeWeights(staging.getPath(), weights);
  staging.commit();

  Table table;
  table.setHeader(appendSummaryColumns({"dataset", "images", "fitted_images"}));
  for (const DatasetSplit& split : splits) {
    const std::vector<ImagePrediction> predictions =
        predictDensities(ensemble, options.use_hold_out ? split.held_out : split.training);
    const auto scores = parallelMap(predictions.size(), [&](std::size_t index) {
      return scorePrediction(predictions[index], weights.oculomotor_bias, random.fork(index));
    });
    table.appendRow(appendSummaryCells(
        {split.directory.string(), predictions.size(), options.use_hold_out ? 0 : predictions.size()}, scores));
  }
  return table;
}

}  // namespace gazewright::train::learned
