#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "analysis/metrics/map_metrics.h"
#include "analysis/models/common/model.h"
#include "core/base/cache.h"

namespace gazewright::analysis {

// The cached part of a model's map: its samples at all fixated pixels, and a downsampled copy.
struct ModelMap {
  std::vector<int> pixel_indices;  // Sorted; each is y * width + x.
  std::vector<MapSample> samples;
  Density coarse_density;
  int width_px = 0;

  // `position_px` must be that of one of the study's fixations inside the image.
  [[nodiscard]] const MapSample& getSampleAt(Point position_px) const;
  [[nodiscard]] std::size_t getByteSize() const;
};

// Runs models on a selection's images and caches the results. Scanpath lengths and map samples cover every viewing in
// the study, so changing AOIs or exclusions never reruns a model.
class ModelRunner {
 public:
  // The time window of `selection` applies to the models as it does to the subjects.
  ModelRunner(const Study& study, ModelContext context, SelectionOptions selection, std::shared_ptr<Cache> cache);

  [[nodiscard]] const ModelContext& getContext() const { return context_; }
  // Returns a key that covers all inputs of `model` on the image.
  [[nodiscard]] CacheKey computeKey(const Model& model, std::size_t image_index) const;

  // Below, `px_per_degree` is the scale to run the model at; nullopt is that of the image.

  // With a time window, returns the fixations that begin in it. A model without times has none, unless it is
  // stationary.
  [[nodiscard]] Scanpath sampleScanpath(const Model& model, std::size_t image_index,
                                        std::optional<double> px_per_degree = {}) const;
  // Returns the `kSpPointCount` best points or, with a time window and a non-stationary model, its first in the window.
  [[nodiscard]] Scanpath predictSpPoints(const Model& model, std::size_t image_index,
                                         std::optional<double> px_per_degree = {}) const;
  // Ignores the time window.
  [[nodiscard]] std::shared_ptr<const ModelMap> predictMap(const Model& model, std::size_t image_index) const;
  // Returns the map for the time window, or null if the model has none.
  [[nodiscard]] std::shared_ptr<const ModelMap> predictScoredMap(const Model& model, std::size_t image_index,
                                                                 std::optional<double> px_per_degree = {}) const;

 private:
  // One model on one image at one scale.
  struct Run {
    const Model* model = nullptr;
    std::size_t image_index = 0;
    std::optional<double> px_per_degree;
    CacheKey key;
  };

  [[nodiscard]] Run makeRun(const Model& model, std::size_t image_index, std::optional<double> px_per_degree) const;
  // Returns the image of `run` at its scale.
  [[nodiscard]] ViewedImage makeScaledImage(const Run& run) const;
  [[nodiscard]] std::vector<Fixation> sampleFixations(const Run& run, std::size_t count) const;
  [[nodiscard]] std::vector<Fixation> sampleWindowFixations(const Run& run, std::size_t count) const;
  // The result has a `width_px` of 0 if `render_map` returns a null image.
  [[nodiscard]] std::shared_ptr<const ModelMap> computeMap(
      const Run& run, const std::function<QImage(const ViewedImage&)>& render_map) const;

  ModelContext context_;
  SelectionOptions selection_;
  std::shared_ptr<Cache> cache_;
  CacheKey settings_key_;
  CacheKey subjects_key_;
  std::vector<std::vector<const Viewing*>> viewings_;  // Indexed by image.
};

}  // namespace gazewright::analysis
