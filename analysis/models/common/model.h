#pragma once

#include <QImage>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "analysis/models/common/model_id.h"
#include "analysis/selection/selection.h"
#include "core/base/progress.h"
#include "core/base/random.h"

namespace gazewright::analysis {

// Returns a fixation without onset or duration at each of `points_px`.
[[nodiscard]] inline std::vector<Fixation> toFixations(std::span<const Point> points_px) {
  return {std::from_range, points_px | std::views::transform([](Point point) { return Fixation{point}; })};
}

// Returns the positions of all subjects' fixations that are inside `image`.
[[nodiscard]] inline std::vector<Point> collectFixatedPositions(const ViewedImage& image) {
  return image.scanpaths | std::views::transform(&Scanpath::fixations) | std::views::join |
         std::views::transform(&Fixation::position_px) |
         std::views::filter([&](Point position_px) { return image.stimulus->size_px.contains(position_px); }) |
         std::ranges::to<std::vector>();
}

// Returns make_sample(random) for each of `sample_count` generators that depend only on `random`, `image` and the
// index.
[[nodiscard]] auto makeSeededSamples(const Random& random, const ViewedImage& image, std::size_t sample_count,
                                     const auto& make_sample) {
  const Random image_random = random.fork(image.stimulus->getName());
  return std::views::iota(0UZ, sample_count) | std::views::transform([&](std::size_t index) {
           return make_sample(index == 0 ? image_random : image_random.fork(index));
         }) |
         std::ranges::to<std::vector>();
}

// Predicts where people look. To add a model, create a directory in analysis/models and list it in BuiltinModel
// and in registry.cpp.
// A model must be thread-safe, and must not read the AOIs or scanpaths of the image that it predicts.
class Model {
 public:
  static constexpr std::size_t kMaxPoints = 100'000;

  struct Recognition {
    std::vector<Point> positions_px;
    std::vector<std::string> names;
  };

  virtual ~Model() = default;

  [[nodiscard]] virtual ModelId getId() const = 0;
  [[nodiscard]] std::string getName() const { return getId().getName(); }
  // Returns the method that selects points from the map. Tables report it, since it affects Sp by itself.
  [[nodiscard]] virtual std::string getSelectorName() const = 0;
  // Returns points in image pixels, best first. Increasing `count` never changes the earlier points.
  // Only a scanpath table may return fewer than `count`.
  [[nodiscard]] virtual std::vector<Point> predictPoints(const ViewedImage& image, std::size_t count) const = 0;
  // Returns a 16-bit greyscale map of the image's size.
  [[nodiscard]] virtual QImage predictMap(const ViewedImage& image) const = 0;

  // Returns `predictPoints` as fixations.
  [[nodiscard]] Scanpath predictScanpath(const ViewedImage& image, std::size_t count) const {
    return makeScanpath(image, toFixations(predictPoints(image, std::min(count, kMaxPoints))));
  }
  // Returns `fixations` as this model's scanpath on `image`.
  [[nodiscard]] Scanpath makeScanpath(const ViewedImage& image, std::vector<Fixation> fixations) const {
    return {{getName()}, ViewerKind::Model, image.px_per_degree, std::move(fixations)};
  }
  // Returns `sample_count` independent, human-like scanpaths with durations if the model is generative; otherwise only
  // `predictScanpath`. Increasing either count never changes the earlier fixations or scanpaths.
  [[nodiscard]] virtual std::vector<Scanpath> sampleScanpaths(const ViewedImage& image, std::size_t count,
                                                              std::size_t /*sample_count*/) const {
    return {predictScanpath(image, count)};
  }
  [[nodiscard]] Scanpath sampleScanpath(const ViewedImage& image, std::size_t count) const {
    return std::move(sampleScanpaths(image, count, 1).front());
  }
  // Returns whether the points and the map predict gaze at any time of a viewing. Otherwise they describe a sequence
  // from image onset, and a time window selects from it by the fixations' times.
  [[nodiscard]] virtual bool isStationary() const { return false; }
  // Returns the map of the fixations in the time window of `options`, or a null image if the model has none there.
  [[nodiscard]] virtual QImage predictWindowMap(const ViewedImage& /*image*/,
                                                const SelectionOptions& /*options*/) const {
    return {};
  }
  // Returns a key that changes with the files that the model reads, other than the study's fitted weights.
  [[nodiscard]] virtual CacheKey getFilesKey() const { return {}; }
  // Returns the points with the object label recognised at each. Empty if the model does not recognise objects.
  [[nodiscard]] virtual Recognition recogniseObjects(const ViewedImage& /*image*/, std::size_t /*count*/) const {
    return {};
  }
  // Likewise returns the label at each fixation of `sampleScanpath`.
  [[nodiscard]] virtual std::vector<std::string> recogniseSampledObjects(const ViewedImage& /*image*/,
                                                                         std::size_t /*count*/) const {
    return {};
  }
  // Returns whether the stimulus was in the training set, which inflates its score. Tables report this.
  [[nodiscard]] virtual bool wasFittedTo(const Stimulus& /*stimulus*/) const { return false; }
};

using Models = std::vector<std::unique_ptr<const Model>>;

// The option that makes a fittable model ignore the study's weights.
inline constexpr std::string_view kBuiltinWeightsOption = "shipped-weights";

// The inputs available to a model. `images` must outlive the model.
struct ModelContext {
  std::span<const ViewedImage> images;
  std::uint64_t seed = 1;
  Path models_directory;             // Holds the study's fitted weights. Empty without a study.
  std::vector<std::string> options;  // Such as "centre-prior"; see getModelOptions().

  [[nodiscard]] bool hasOption(std::string_view option) const { return std::ranges::contains(options, option); }
  // Returns the directory of the weights to predict with, which is empty for the built-in weights.
  [[nodiscard]] Path getWeightsDirectory() const {
    return hasOption(kBuiltinWeightsOption) ? Path() : models_directory;
  }
};

}  // namespace gazewright::analysis
