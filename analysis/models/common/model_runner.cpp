#include "analysis/models/common/model_runner.h"

#include <cmath>
#include <map>
#include <set>

#include "analysis/metrics/coded_image.h"
#include "analysis/metrics/sp.h"
#include "analysis/models/common/files_key.h"

namespace gazewright::analysis {
namespace {

int computePixelIndex(Point position_px, int width_px) {
  const auto [x, y] = roundToPixel(position_px);
  return static_cast<int>(y * width_px + x);
}

Scanpath makeScaledScanpath(const Model& model, std::optional<double> px_per_degree, std::vector<Fixation> fixations) {
  return {{model.getName()}, ViewerKind::Model, px_per_degree, std::move(fixations)};
}

}  // namespace

const MapSample& ModelMap::getSampleAt(Point position_px) const {
  return samples.at(std::ranges::lower_bound(pixel_indices, computePixelIndex(position_px, width_px)) -
                    pixel_indices.begin());
}

std::size_t ModelMap::getByteSize() const {
  return pixel_indices.size() * (sizeof(int) + sizeof(MapSample)) + coarse_density.getCells().size_bytes();
}

ModelRunner::ModelRunner(const Study& study, ModelContext context, SelectionOptions selection,
                         std::shared_ptr<Cache> cache)
    : context_(std::move(context)),
      selection_(std::move(selection)),
      cache_(std::move(cache)),
      settings_key_(computeFilesKey(context_.models_directory).combineWith(context_.seed)) {
  for (const std::string& option : context_.options) settings_key_.add(option);
  std::map<std::string, std::vector<const Viewing*>> viewings_by_image;
  for (const Session& session : study.sessions) {
    for (const Viewing& viewing : session.viewings)
      viewings_by_image[session.getPresentation(viewing).image].push_back(&viewing);
  }
  for (const ViewedImage& image : context_.images) {
    viewings_.push_back(std::move(viewings_by_image[image.stimulus->getName()]));
    subjects_key_.add(computeScanpathsKey(image));
  }
}

ModelRunner::Run ModelRunner::makeRun(const Model& model, std::size_t image_index,
                                      std::optional<double> px_per_degree) const {
  const ViewedImage& image = context_.images[image_index];
  if (!px_per_degree) px_per_degree = image.px_per_degree;
  CacheKey key =
      settings_key_.combineWith(model.getName(), model.getFilesKey(), image.stimulus->getName(), image.stimulus->hash,
                                image.stimulus->image_class, px_per_degree.value_or(0));
  // The centre baseline depends on the fixations on the other images.
  if (model.getId() == BuiltinModel::Centre) key.add(subjects_key_);
  return {&model, image_index, px_per_degree, key};
}

ViewedImage ModelRunner::makeScaledImage(const Run& run) const {
  ViewedImage image = context_.images[run.image_index];
  image.px_per_degree = run.px_per_degree;
  return image;
}

CacheKey ModelRunner::computeKey(const Model& model, std::size_t image_index) const {
  return makeRun(model, image_index, {})
      .key.combineWith(selection_.from_ms.value_or(-1), selection_.to_ms.value_or(-1));
}

std::vector<Fixation> ModelRunner::sampleFixations(const Run& run, std::size_t count) const {
  return *cache_->getOrCompute(run.key.combineWith("sample", count),
                               [&] { return run.model->sampleScanpath(makeScaledImage(run), count).fixations; });
}

std::vector<Fixation> ModelRunner::sampleWindowFixations(const Run& run, std::size_t count) const {
  double last_onset_ms = 0;
  for (const Scanpath& path : context_.images[run.image_index].scanpaths) {
    if (!path.fixations.empty()) last_onset_ms = std::max(last_onset_ms, path.fixations.back().onset_ms.value_or(0));
  }
  // The sample grows until it passes the window's end or twice the subjects' last onset, or the model has no more.
  for (;; count = std::min(2 * count, Model::kMaxPoints)) {
    std::vector<Fixation> fixations = sampleFixations(run, count);
    estimateOnsets(fixations);
    const bool has_times = !fixations.empty() && fixations.back().onset_ms;
    if (!has_times && run.model->isStationary()) return fixations;
    if (has_times && fixations.size() == count && count < Model::kMaxPoints &&
        *fixations.back().onset_ms < selection_.to_ms.value_or(HUGE_VAL) &&
        *fixations.back().onset_ms < 2 * last_onset_ms)
      continue;
    clipToTimeWindow(fixations, selection_);
    return fixations;
  }
}

Scanpath ModelRunner::sampleScanpath(const Model& model, std::size_t image_index,
                                     std::optional<double> px_per_degree) const {
  std::size_t count = kSpPointCount;
  for (const Viewing* viewing : viewings_[image_index]) {
    count = std::max(count, CodedImage::kMaxFixationRatio * viewing->fixations.size());
  }
  count = std::min(count, Model::kMaxPoints);
  const Run run = makeRun(model, image_index, px_per_degree);
  return makeScaledScanpath(
      model, run.px_per_degree,
      selection_.hasTimeWindow() ? sampleWindowFixations(run, count) : sampleFixations(run, count));
}

Scanpath ModelRunner::predictSpPoints(const Model& model, std::size_t image_index,
                                      std::optional<double> px_per_degree) const {
  if (selection_.hasTimeWindow() && !model.isStationary()) {
    Scanpath path = sampleScanpath(model, image_index, px_per_degree);
    path.fixations.resize(path.getFirstFixations(kSpPointCount).size());
    return path;
  }
  const Run run = makeRun(model, image_index, px_per_degree);
  const auto run_model = [&] { return model.predictScanpath(makeScaledImage(run), kSpPointCount).fixations; };
  return makeScaledScanpath(model, run.px_per_degree, *cache_->getOrCompute(run.key.combineWith("points"), run_model));
}

std::shared_ptr<const ModelMap> ModelRunner::predictMap(const Model& model, std::size_t image_index) const {
  return computeMap(makeRun(model, image_index, {}), std::bind_front(&Model::predictMap, &model));
}

std::shared_ptr<const ModelMap> ModelRunner::predictScoredMap(const Model& model, std::size_t image_index,
                                                              std::optional<double> px_per_degree) const {
  Run run = makeRun(model, image_index, px_per_degree);
  if (!selection_.hasTimeWindow() || model.isStationary())
    return computeMap(run, std::bind_front(&Model::predictMap, &model));
  run.key.add(computeKey(model, image_index));
  const auto map = computeMap(run, [&](const ViewedImage& image) { return model.predictWindowMap(image, selection_); });
  return map->width_px > 0 ? map : nullptr;
}

std::shared_ptr<const ModelMap> ModelRunner::computeMap(
    const Run& run, const std::function<QImage(const ViewedImage&)>& render_map) const {
  const std::size_t image_index = run.image_index;
  const ViewedImage& image = context_.images[image_index];
  const Size size = image.stimulus->size_px;
  std::set<int> pixel_indices;
  for (const Viewing* viewing : viewings_[image_index]) {
    for (const Fixation& fixation : viewing->fixations) {
      if (size.contains(fixation.position_px))
        pixel_indices.insert(computePixelIndex(fixation.position_px, size.width));
    }
  }
  CacheKey map_key = run.key;
  std::vector<Point> positions_px;
  for (const int pixel_index : pixel_indices) {
    map_key.add(pixel_index);
    const auto [y, x] = std::div(pixel_index, size.width);
    positions_px.push_back({1.0 * x, 1.0 * y});
  }
  return cache_->getOrCompute(map_key, [&] {
    const QImage full_map = render_map(makeScaledImage(run));
    if (full_map.isNull()) return ModelMap{{}, {}, Density(Size{1, 1}, 1)};
    ModelMap model_map{{pixel_indices.begin(), pixel_indices.end()},
                       sampleMap(full_map, positions_px),
                       Density(full_map, requirePxPerDegree(image)),
                       size.width};
    model_map.coarse_density.normalise();
    return model_map;
  });
}

}  // namespace gazewright::analysis
