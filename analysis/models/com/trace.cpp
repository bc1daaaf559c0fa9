#include "analysis/models/com/trace.h"

#include <opencv2/imgproc.hpp>

#include "analysis/models/com/scanpath_generator.h"
#include "core/storage/images.h"

namespace gazewright::analysis::com {
namespace {

QImage toQImage(const cv::Mat& plane, double scale = 1, double offset = 0) {
  cv::Mat bytes;
  plane.convertTo(bytes, CV_8U, scale, offset);
  const auto format = plane.channels() == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888;
  return QImage(bytes.data, bytes.cols, bytes.rows, bytes.step, format).copy();
}

std::optional<Trace::Prediction> findBestPrediction(const std::vector<float>& outputs,
                                                    const std::vector<std::string>& names) {
  const auto best = std::ranges::max_element(outputs);
  if (best == outputs.end() || *best == 0) return std::nullopt;
  return Trace::Prediction{names[best - outputs.begin()], *best};
}

QImage renderWindow(const ObjectRegion& region, const ScanpathGenerator& generator, double side_px) {
  cv::Mat3b rgb = generator.getRetina().rgb.clone();
  if (region.cluster)
    rgb.setTo(cv::Scalar::all(128), generator.getExtractor().getSegmentation().getLabels() != region.cluster->label);
  cv::Mat window;
  cv::getRectSubPix(rgb, {cvRound(side_px), cvRound(side_px)}, cv::Point2f(region.centre_px.x, region.centre_px.y),
                    window);
  return toQImage(window);
}

Trace::Step traceStep(ScanpathGenerator& generator, const ComParameters& parameters) {
  constexpr double kZeroGrey = 110;
  const Retina& retina = generator.getRetina();
  const cv::Mat1f inhibited_map = generator.getMap() - generator.getInhibition();
  // Inhibition is unbounded, so negative values are compressed into the available grey range.
  const cv::Mat1f positive_part = cv::max(inhibited_map, 0);
  const cv::Mat1f negative_part = positive_part - inhibited_map;
  Trace::Step step{
      .weights = {generator.getWeights().begin(), generator.getWeights().end()},
      .map = toQImage(positive_part * (255 - kZeroGrey) - negative_part / (negative_part + 0.7) * kZeroGrey, 1,
                      kZeroGrey)};
  const SaccadeResult saccade = generator.executeSaccade();
  for (const SaccadeCandidate& candidate : saccade.candidates) {
    step.candidates.push_back({retina.toImagePx(candidate.position_px), candidate.height, candidate.amplitude_deg});
  }
  const RecognitionResult& recognition = saccade.recognition;
  step.selected_index = saccade.selected_index;
  step.recentred_px = retina.toImagePx(recognition.recentring.centre_px);
  step.fixation_px = retina.toImagePx(saccade.getFixationPx());
  step.window = renderWindow(recognition.region, generator, parameters.window_px);
  step.hypothesis = findBestPrediction(recognition.recentring.hypothesis, parameters.groups);
  step.recognition = findBestPrediction(recognition.class_probabilities, parameters.classes);
  step.name = recognition.class_name;
  return step;
}

std::vector<Trace::Shift> computeShiftField(const ScanpathGenerator& generator, const ComParameters& parameters,
                                            const EnabledStages& stages) {
  constexpr int kPitchPx = 14;
  const Retina& retina = generator.getRetina();
  std::vector<Trace::Shift> shift_field;
  for (int y = kPitchPx / 2; y < retina.rgb.rows; y += kPitchPx) {
    for (int x = kPitchPx / 2; x < retina.rgb.cols; x += kPitchPx) {
      const RecentringResult recentring = recentreFixation(Point(x, y), generator.getExtractor(), parameters, stages);
      shift_field.push_back(
          {retina.toImagePx(Point(x, y)), retina.toImagePx(recentring.centre_px), recentring.group_index});
    }
  }
  return shift_field;
}

}  // namespace

Trace traceRun(const ViewedImage& image, const ModelContext& context, std::size_t saccade_count,
               const Progress& progress) {
  const auto parameters = loadParameters(context.models_directory);
  const EnabledStages stages = EnabledStages::fromOptions(context.options);
  Trace trace{.image = readImage(image.stimulus->path),
              .groups = parameters->groups,
              .has_fitted_weights = hasFittedParameters(context.models_directory),
              .was_fitted_to_image = image.stimulus->isListedIn(parameters->image_hashes)};
  ScanpathGenerator generator(Retina::fromImage(trace.image, image.px_per_degree), *parameters, stages);
  trace.window_px = parameters->window_px / Retina::computeScale(generator.getRetina().image_px, image.px_per_degree);
  for (std::size_t index = 0; index < kLayerNames.size(); ++index) {
    const cv::Mat1f& layer = generator.getLayers()[index];
    trace.layers.push_back(
        {std::string(kLayerNames[index]), toQImage(layer, 255 / (cv::norm(layer, cv::NORM_INF) + 1e-6))});
  }
  while (trace.steps.size() < saccade_count) {
    progress.reportFraction(0.5 * trace.steps.size() / saccade_count);
    trace.steps.push_back(traceStep(generator, *parameters));
  }
  trace.shift_field = computeShiftField(generator, *parameters, stages);
  return trace;
}

}  // namespace gazewright::analysis::com
