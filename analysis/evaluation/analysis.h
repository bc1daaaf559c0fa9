#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analysis/evaluation/time_course_options.h"
#include "analysis/metrics/coded_image.h"
#include "analysis/models/common/model_runner.h"
#include "analysis/models/registry.h"
#include "analysis/selection/split.h"

namespace gazewright::analysis {

struct AnalysisOptions {
  SelectionOptions selection;
  std::vector<ModelId> models;
  std::uint64_t seed = 1;  // For chance levels, confidence intervals, tests and stochastic models.
  std::vector<std::string> model_options;
  bool skip_failed_models = false;           // Skips a model that fails to load or run instead of throwing.
  std::vector<std::string> split_variables;  // Tables and figures are made for each combination of their values.
  std::vector<Level> levels{Level::Object, Level::Colour, Level::Shape};  // Of the tables with a row per level.
  TimeCourseOptions time_course;                                          // For the tables `looks` and `pupil`.
};

// A set of scanpaths to pool: those of all subjects, or those of one model.
struct ViewerGroup {
  std::optional<std::string> model_name;
  bool is_simulated = false;

  [[nodiscard]] std::string getName() const { return model_name.value_or("subjects"); }
};

// A study's AOI-coded scanpaths and model predictions: the input of every table and view.
// Immutable, and a pure function of the study and the options.
class Analysis {
 public:
  struct Image {
    CodedImage coded;
    std::vector<CodedPath> model_samples;  // One sampled scanpath per model.
  };

  // Analyses that share `cache` reuse each other's results. `variable_lookup`, of `study`, is built if it is needed.
  // Throws Error if the options are invalid, or if no viewing has a value of the split variables.
  Analysis(std::shared_ptr<const Study> study, const AnalysisOptions& options, const Progress& progress = {},
           std::shared_ptr<Cache> cache = std::make_shared<Cache>(),
           std::shared_ptr<const VariableLookup> variable_lookup = {});

  [[nodiscard]] const Study& getStudy() const { return *study_; }
  [[nodiscard]] const AnalysisOptions& getOptions() const { return options_; }
  [[nodiscard]] const Selection& getSelection() const { return selection_; }
  // Returns the cells of `split_variables`. The other members cover all cells together.
  [[nodiscard]] const Split& getSplit() const { return split_; }
  [[nodiscard]] bool isSplit() const { return !split_.variables.empty(); }
  // Returns the analysis of one element of `getSplit().cells`, which is not split.
  [[nodiscard]] std::shared_ptr<const Analysis> analyseCell(std::size_t cell_index,
                                                            const Progress& progress = {}) const;
  // Calls visit(cell_index, cell_analysis, step_progress) for each cell, or once for this analysis if it is not split.
  void forEachCell(const Progress& progress,
                   const std::function<void(std::size_t, const Analysis&, const Progress&)>& visit) const;
  [[nodiscard]] const Models& getModels() const { return models_; }
  // Returns one message per skipped model, with the cause.
  [[nodiscard]] const std::vector<std::string>& getModelFailures() const { return model_failures_; }
  [[nodiscard]] const std::vector<Image>& getImages() const { return images_; }
  [[nodiscard]] const ModelRunner& getModelRunner() const { return model_runner_; }

  [[nodiscard]] std::optional<std::size_t> findImage(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> findModel(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> findModel(const ModelId& id) const { return findModel(id.getName()); }
  // Returns a subject's scanpath or a model's typical-length one, or nullopt if `viewer` has none on the image. Here
  // and below, `viewer` is a Viewer's label.
  [[nodiscard]] std::optional<CodedPath> findScanpath(std::size_t image_index, std::string_view viewer) const;

  // Returns the subjects, then each model.
  [[nodiscard]] std::vector<ViewerGroup> listViewerGroups() const;
  // Calls `visit` for each scanpath of `viewer` (nullopt: all subjects) on `image` (nullopt: all images). For a model,
  // that is its typical-length scanpath. The scanpaths of an image are in canonical order.
  void forEachViewerPath(const std::optional<std::string>& viewer, const std::optional<std::string>& image,
                         const std::function<void(const CodedImage&, const CodedPath&)>& visit) const;

  // Returns the states of `image` for results that pool all selected images.
  [[nodiscard]] const States& getPooledStates(const CodedImage& image, Level level) const {
    return level == Level::Object && images_.size() > 1 ? image.getPooledObjectStates() : image.getStates()[level];
  }

  [[nodiscard]] Cache& getCache() const { return *cache_; }
  // Returns a key that covers the seed, the image, its AOIs and its subjects' scanpaths.
  [[nodiscard]] CacheKey getImageKey(std::size_t image_index) const { return image_keys_[image_index]; }

 private:
  void loadModels();
  void analyseImages(const Progress& progress);
  void recordModelFailure(const ModelId& id, std::string_view cause);

  std::shared_ptr<const Study> study_;
  AnalysisOptions options_;
  std::shared_ptr<Cache> cache_;
  Selection selection_;
  Split split_;
  ModelRunner model_runner_;
  Models models_;
  std::vector<std::string> model_failures_;
  std::vector<CacheKey> image_keys_;
  std::vector<Image> images_;
};

// Returns the Progress of the step at `index` among `step_count` equal steps of `progress`.
[[nodiscard]] inline Progress makeStepProgress(const Progress& progress, std::size_t index, std::size_t step_count) {
  const auto count = static_cast<double>(step_count);
  return progress.makeSubrange(static_cast<double>(index) / count, static_cast<double>(index + 1) / count);
}

}  // namespace gazewright::analysis
