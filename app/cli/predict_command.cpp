#include <map>
#include <ranges>
#include <utility>

#include "analysis/metrics/sp.h"
#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"
#include "core/storage/images.h"

namespace gazewright::app {
namespace {

class PredictCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"STUDY_OR_IMAGE", &paths_, "A study, or any number of images", Argument::Required},
            {"--model", &model_name_, "The model to run. " + formatModelHelp(), Argument::Required},
            subset_.makeImagesArgument(),
            {"--count", &point_count_, "The number of points on each image"},
            {"--px-per-degree", &px_per_degree_, "Image scale (default: from the study)"},
            {"--maps", &map_directory_, "Output directory for the model's maps, as 16-bit STEM.png"},
            {"--model-option", &context_.options, "Model options; see docs/models.md"},
            {"--sample", &sample_, "Sample a scanpath, with durations, instead of the highest-ranked points"},
            {"--seed", &context_.seed, "Random seed for --sample and the random model"}};
  }

  void runCommand(TableSink& sink) override {
    requireOption(point_count_ >= 1 && std::cmp_less_equal(point_count_, analysis::Model::kMaxPoints), "--count",
                  point_count_, "must be from 1 to 100000");
    if (px_per_degree_) validatePxPerDegree(*px_per_degree_, "--px-per-degree");
    const bool is_study = paths_.size() == 1 && std::filesystem::is_directory(paths_[0]);
    if (!is_study && !subset_.isEmpty()) throw UsageError("--images requires a study directory as input");
    context_.models_directory = is_study ? StudyLayout{paths_[0]}.getModelsDirectory() : Path();
    const analysis::ModelId id = parseModelArgument(model_name_, context_.models_directory);
    std::vector<analysis::ViewedImage> images = is_study ? loadStudyImages() : loadImageFiles();
    for (analysis::ViewedImage& image : images)
      image.px_per_degree = px_per_degree_ ? px_per_degree_ : image.px_per_degree;
    if (!map_directory_.empty()) validateMapPaths(images);

    context_.images = images;
    const analysis::Models models = analysis::makeModels({&id, 1}, context_);
    const analysis::Model& model = *models[0];
    const auto predict_image = [&](std::size_t index) {
      const analysis::ViewedImage& image = images[index];
      if (!map_directory_.empty()) writeImage(getMapPath(image), model.predictMap(image));
      if (sample_)
        return std::pair(model.sampleScanpath(image, point_count_), model.recogniseSampledObjects(image, point_count_));
      auto [points, labels] = model.recogniseObjects(image, point_count_);
      Scanpath path = labels.empty() ? model.predictScanpath(image, point_count_)
                                     : model.makeScanpath(image, analysis::toFixations(points));
      return std::pair(std::move(path), std::move(labels));
    };
    const auto predictions = parallelMap(images.size(), predict_image, makeTerminalProgress("Predicting"));
    const bool has_labels = !predictions.empty() && !predictions[0].second.empty();
    std::vector<Column> columns{"image", "index", "x_px", "y_px"};
    if (sample_) columns.emplace_back("duration_ms");
    if (is_study) columns.insert(columns.end(), {"aoi", "aoi_class"});
    if (has_labels) columns.emplace_back("recognized");
    sink.setHeader(columns);
    for (const auto& [image, prediction] : std::views::zip(images, predictions)) {
      const auto& [path, labels] = prediction;
      const auto aois = analysis::labelFixationAois(image, path);
      for (std::size_t i = 0; i < aois.size(); ++i) {
        const Fixation& fixation = path.fixations[i];
        std::vector<Cell> row{image.stimulus->getName(), i, fixation.position_px.x, fixation.position_px.y};
        if (sample_) row.emplace_back(fixation.duration_ms);
        if (is_study) row.insert(row.end(), {aois[i].name, aois[i].object_class});
        if (has_labels) row.emplace_back(labels.at(i));
        sink.appendRow(row);
      }
    }
  }

 private:
  std::vector<analysis::ViewedImage> loadStudyImages() {
    loaded_study_ = openStudy(paths_[0]);
    return analysis::selectViewings(*loaded_study_, subset_.applySubset(*loaded_study_)).images;
  }

  std::vector<analysis::ViewedImage> loadImageFiles() {
    stimuli_ = parallelMap(paths_.size(),
                           [&](std::size_t index) { return Stimulus{paths_[index], readImageSize(paths_[index])}; });
    return stimuli_ | std::views::transform([](const Stimulus& stimulus) { return analysis::ViewedImage{&stimulus}; }) |
           std::ranges::to<std::vector>();
  }

  [[nodiscard]] Path getMapPath(const analysis::ViewedImage& image) const {
    return map_directory_ / image.stimulus->path.filename().replace_extension(".png");
  }

  // Throws Error if a map would overwrite an input image or the map of another image.
  void validateMapPaths(std::span<const analysis::ViewedImage> images) const {
    std::map<Path, Path> image_by_map_path;
    for (const analysis::ViewedImage& image : images) {
      const Path image_path = std::filesystem::weakly_canonical(image.stimulus->path);
      const Path map_path = std::filesystem::weakly_canonical(getMapPath(image));
      if (map_path.parent_path() == image_path.parent_path())
        throw Error("{}: --maps must differ from the directory of the input images", map_directory_.string());
      if (const Path& other_image_path = image_by_map_path.emplace(map_path, image_path).first->second;
          other_image_path != image_path) {
        throw Error("{}: map file name collision between {} and {}", map_path.string(), other_image_path.string(),
                    image_path.string());
      }
    }
  }

  std::vector<Path> paths_;
  std::string model_name_;
  SubsetArguments subset_;
  int point_count_ = analysis::kSpPointCount;
  std::optional<double> px_per_degree_;
  Path map_directory_;
  analysis::ModelContext context_;
  bool sample_ = false;
  std::shared_ptr<const Study> loaded_study_;
  std::vector<Stimulus> stimuli_;
};

}  // namespace

std::unique_ptr<Command> makePredictCommand() { return std::make_unique<PredictCommand>(); }

}  // namespace gazewright::app
