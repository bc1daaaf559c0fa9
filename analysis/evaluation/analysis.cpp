#include "analysis/evaluation/analysis.h"

#include <format>

#include "analysis/selection/canonical_order.h"

namespace gazewright::analysis {
namespace {

CacheKey computeRegionKey(const Region& region) {
  CacheKey key;
  if (const auto* mask = std::get_if<PixelMask>(&region)) {
    return key.combineWith(
        std::string_view(reinterpret_cast<const char*>(mask->runs.data()), std::span(mask->runs).size_bytes()));
  }
  for (const Polygon& polygon : toPolygons(region)) {
    for (const Point corner : polygon.vertices) key = key.combineWith(corner.x, corner.y);
  }
  return key;
}

CacheKey computeAoisKey(const ViewedImage& image) {
  CacheKey key = CacheKey().combineWith(image.aoi_margin_deg);
  for (const Aoi& aoi : image.stimulus->aois)
    key = key.combineWith(aoi.name, aoi.object_class, aoi.colour, aoi.shape, computeRegionKey(aoi.region));
  return key;
}

}  // namespace

Analysis::Analysis(std::shared_ptr<const Study> study, const AnalysisOptions& options, const Progress& progress,
                   std::shared_ptr<Cache> cache, std::shared_ptr<const VariableLookup> variable_lookup)
    : study_(std::move(study)),
      options_(options),
      cache_(std::move(cache)),
      selection_(selectViewings(*study_, options.selection,
                                variable_lookup || options.split_variables.empty()
                                    ? std::move(variable_lookup)
                                    : std::make_shared<const VariableLookup>(*study_))),
      split_(splitSelection(*study_, selection_, options.split_variables)),
      model_runner_(*study_,
                    {selection_.images, options.seed, study_->layout.getModelsDirectory(), options.model_options},
                    options.selection, cache_),
      image_keys_(selection_.images.size()) {
  options_.time_course.validate();
  if (split_.cells.empty()) {
    if (split_.missing_count > 0)
      throw Error("no analysed viewing has a value of {}", joinText(options.split_variables, " and "));
    // The selection is empty, and its tables still need their headers.
    split_ = splitSelection(*study_, selection_, {});
  }
  if (split_.missing_count > 0) selection_.warnings.push_back(split_.formatWarning());
  loadModels();
  analyseImages(progress);
}

std::shared_ptr<const Analysis> Analysis::analyseCell(std::size_t cell_index, const Progress& progress) const {
  AnalysisOptions cell_options = options_;
  cell_options.selection = split_.restrictToCell(options_.selection, cell_index);
  cell_options.split_variables.clear();
  return std::make_shared<const Analysis>(study_, cell_options, progress, cache_, selection_.variable_lookup);
}

void Analysis::forEachCell(const Progress& progress,
                           const std::function<void(std::size_t, const Analysis&, const Progress&)>& visit) const {
  constexpr double kAnalysisFraction = 0.1;
  if (!isSplit()) return visit(0, *this, progress);
  for (std::size_t index = 0; index < split_.cells.size(); ++index) {
    const Progress step = makeStepProgress(progress, index, split_.cells.size());
    visit(index, *analyseCell(index, step.makeSubrange(0, kAnalysisFraction)), step.makeSubrange(kAnalysisFraction, 1));
  }
}

void Analysis::loadModels() {
  std::function<void(const ModelId&, const char*)> on_failure;
  if (options_.skip_failed_models) on_failure = std::bind_front(&Analysis::recordModelFailure, this);
  models_ = makeModels(options_.models, model_runner_.getContext(), on_failure);
  // Tables and views identify a scanpath only by its viewer label, so subject and model labels must differ.
  for (ViewedImage& image : selection_.images) {
    for (Scanpath& path : image.scanpaths) path.viewer.shares_model_name = findModel(path.viewer.name).has_value();
  }
}

void Analysis::analyseImages(const Progress& progress) {
  // Indexed by model, then image, so that the reported cause does not depend on thread scheduling.
  std::vector causes(models_.size(), std::vector<std::optional<std::string>>(selection_.images.size()));
  const auto analyse_image = [&](std::size_t image_index) {
    const ViewedImage& viewed_image = selection_.images[image_index];
    Image image{CodedImage(viewed_image), std::vector<CodedPath>(models_.size())};
    for (std::size_t model_index = 0; model_index < models_.size(); ++model_index) {
      try {
        image.model_samples[model_index] =
            image.coded.encodeScanpath(model_runner_.sampleScanpath(*models_[model_index], image_index));
      } catch (const std::exception& error) {
        if (!options_.skip_failed_models) throw;
        causes[model_index][image_index] = error.what();
      }
    }
    image_keys_[image_index] = computeScanpathsKey(viewed_image)
                                   .combineWith(options_.seed, computeAoisKey(viewed_image),
                                                std::ranges::contains(options_.levels, Level::Class));
    return image;
  };
  images_ = parallelMap(selection_.images.size(), analyse_image, progress);

  std::ptrdiff_t retained_count = 0;
  for (const auto& causes_by_image : causes) {
    const auto cause = std::ranges::find_if(causes_by_image, [](const auto& message) { return message.has_value(); });
    if (cause == causes_by_image.end()) {
      ++retained_count;
      continue;
    }
    recordModelFailure(models_[retained_count]->getId(), **cause);
    models_.erase(models_.begin() + retained_count);
    for (Image& image : images_) image.model_samples.erase(image.model_samples.begin() + retained_count);
  }
}

void Analysis::recordModelFailure(const ModelId& id, std::string_view cause) {
  model_failures_.push_back(std::format("The model {} was not run. {}", id.getName(), cause));
}

std::optional<std::size_t> Analysis::findImage(std::string_view name) const {
  for (std::size_t index = 0; index < images_.size(); ++index) {
    if (selection_.images[index].stimulus->getName() == name) return index;
  }
  return std::nullopt;
}

std::optional<std::size_t> Analysis::findModel(std::string_view name) const {
  const auto found = std::ranges::find(models_, name, &Model::getName);
  return found == models_.end() ? std::nullopt : std::optional(found - models_.begin());
}

std::optional<CodedPath> Analysis::findScanpath(std::size_t image_index, std::string_view viewer) const {
  const auto& [coded, model_samples] = images_[image_index];
  if (const auto index = coded.getImage().findScanpathIndex(viewer)) return coded.getSubjectPaths()[*index];
  const auto model_index = findModel(viewer);
  return model_index ? std::optional(coded.truncateToTypicalLength(model_samples[*model_index])) : std::nullopt;
}

std::vector<ViewerGroup> Analysis::listViewerGroups() const {
  std::vector<ViewerGroup> groups{{{}, selection_.countSimulatedSubjects() > 0}};
  for (const auto& model : models_) groups.push_back({model->getName()});
  return groups;
}

void Analysis::forEachViewerPath(const std::optional<std::string>& viewer, const std::optional<std::string>& image,
                                 const std::function<void(const CodedImage&, const CodedPath&)>& visit) const {
  const auto model_index = viewer ? findModel(*viewer) : std::nullopt;
  for (const auto& [coded, model_samples] : images_) {
    if (image && *image != coded.getImage().stimulus->getName()) continue;
    if (model_index) {
      visit(coded, coded.truncateToTypicalLength(model_samples[*model_index]));
      continue;
    }
    for (const std::size_t index : getCanonicalOrder(coded.getImage().scanpaths)) {
      const CodedPath& subject = coded.getSubjectPaths()[index];
      if (!viewer || *viewer == subject.path.viewer.formatLabel()) visit(coded, subject);
    }
  }
}

}  // namespace gazewright::analysis
