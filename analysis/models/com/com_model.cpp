#include "analysis/models/com/com_model.h"

#include "analysis/models/com/scanpath_generator.h"
#include "analysis/models/common/saliency_map.h"

namespace gazewright::analysis {
namespace {

class ComModel final : public Model {
 public:
  ComModel(const ModelContext& context, OculomotorBias bias)
      : parameters_(com::loadParameters(context.models_directory)),
        stages_(com::EnabledStages::fromOptions(context.options)),
        bias_(std::move(bias)),
        random_(context.seed) {}

  [[nodiscard]] ModelId getId() const override { return BuiltinModel::Com; }
  [[nodiscard]] std::string getSelectorName() const override {
    std::string text = "fading inhibition of return";
    for (const com::StageOption& entry : com::kStageOptions) {
      if (stages_.*entry.stage != com::EnabledStages().*entry.stage) (text += ", ") += entry.option;
    }
    return text;
  }

  [[nodiscard]] std::vector<Point> predictPoints(const ViewedImage& image, std::size_t count) const override {
    return recogniseObjects(image, count).positions_px;
  }

  [[nodiscard]] Recognition recogniseObjects(const ViewedImage& image, std::size_t count) const override {
    com::ScanpathGenerator generator = makeGenerator(image);
    Recognition recognition;
    while (recognition.positions_px.size() < count) {
      const auto& step = generator.executeSaccade();
      recognition.positions_px.push_back(generator.getRetina().toImagePx(step.getFixationPx()));
      recognition.names.emplace_back(step.recognition.class_name);
    }
    return recognition;
  }

  [[nodiscard]] std::vector<Scanpath> sampleScanpaths(const ViewedImage& image, std::size_t count,
                                                      std::size_t sample_count) const override {
    com::ScanpathGenerator generator = makeGenerator(image);
    return makeSeededSamples(random_, image, sample_count, [&](Random random) {
      return makeScanpath(image, sampleRun(generator, count, random).fixations);
    });
  }

  [[nodiscard]] std::vector<std::string> recogniseSampledObjects(const ViewedImage& image,
                                                                 std::size_t count) const override {
    com::ScanpathGenerator generator = makeGenerator(image);
    return makeSeededSamples(random_, image, 1,
                             [&](Random random) { return sampleRun(generator, count, random).names; })[0];
  }

  [[nodiscard]] QImage predictMap(const ViewedImage& image) const override {
    const com::ScanpathGenerator generator = makeGenerator(image);
    return SaliencyMap{generator.getMap(), generator.getRetina().image_px}.toImage();
  }

  [[nodiscard]] bool wasFittedTo(const Stimulus& stimulus) const override {
    return stimulus.isListedIn(parameters_->image_hashes);
  }

 private:
  struct SampledRun {
    std::vector<Fixation> fixations;
    std::vector<std::string> names;
  };

  [[nodiscard]] SampledRun sampleRun(com::ScanpathGenerator& generator, std::size_t count, Random random) const {
    constexpr double kLandingSdDeg = 0.3;
    generator.restartSampling(random.fork("candidates"));
    const com::Retina& retina = generator.getRetina();
    const Point last_px = Point(retina.size().width - 1, retina.size().height - 1);
    SampledRun run;
    while (run.fixations.size() < std::min(count, kMaxPoints)) {
      const com::SaccadeResult saccade = generator.executeSaccade();
      const auto add_landing_error = [&](double coordinate, double last) {
        return std::clamp(random.sampleNormal(coordinate, kLandingSdDeg * retina.px_per_degree), 0.0, last);
      };
      const Point landing_px{add_landing_error(saccade.getFixationPx().x, last_px.x),
                             add_landing_error(saccade.getFixationPx().y, last_px.y)};
      const double height = saccade.candidates.empty() ? 0 : saccade.candidates[saccade.selected_index].height;
      appendTimedFixation(run.fixations, retina.size().getCentre(), landing_px, height, retina.px_per_degree, bias_,
                          random);
      run.names.push_back(saccade.recognition.class_name);
    }
    for (Fixation& fixation : run.fixations) fixation.position_px = retina.toImagePx(fixation.position_px);
    return run;
  }

  [[nodiscard]] com::ScanpathGenerator makeGenerator(const ViewedImage& image) const {
    return {com::Retina::fromImage(image), *parameters_, stages_};
  }

  std::shared_ptr<const com::ComParameters> parameters_;
  com::EnabledStages stages_;
  OculomotorBias bias_;
  Random random_;
};

}  // namespace

std::unique_ptr<const Model> makeComModel(const ModelContext& context, const OculomotorBias& bias) {
  return std::make_unique<ComModel>(context, bias);
}

}  // namespace gazewright::analysis
