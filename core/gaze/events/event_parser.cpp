#include "core/gaze/events/event_parser.h"

#include <cmath>
#include <format>

#include "core/gaze/events/adaptive_detector.h"
#include "core/gaze/events/detector.h"
#include "core/gaze/events/event_assembler.h"
#include "core/gaze/events/sample_binner.h"

namespace gazewright::inline core {
namespace {

constexpr double kMinFixationUpperBoundMs = 10'000;
constexpr std::size_t kBlockSamples = 1024;  // Small enough to stay in cache through all stages.

void requirePositive(std::string_view name, double value) {
  requireOption(value > 0 && std::isfinite(value), name, value, "must be a positive number");
}

std::unique_ptr<Detector> makeDetector(double px_per_degree, const ParserOptions& options) {
  requirePositive("px_per_degree", px_per_degree);
  options.validate();
  if (options.method == ParserMethod::Ivt) return makeIvtDetector(options.ivt_velocity_deg_s * px_per_degree);
  if (options.method == ParserMethod::Idt) {
    return makeIdtDetector(options.idt_dispersion_deg * px_per_degree, options.min_fixation_ms);
  }
  return std::make_unique<AdaptiveDetector>(px_per_degree);
}

DetectorParameters overrideMinFixation(DetectorParameters parameters, std::optional<double> min_fixation_ms) {
  parameters.min_fixation_ms = min_fixation_ms.value_or(parameters.min_fixation_ms);
  return parameters;
}

}  // namespace

void ParserOptions::validate() const {
  if (min_fixation_ms) {
    requireOption(*min_fixation_ms >= 0 && *min_fixation_ms <= kMinFixationUpperBoundMs, "min_fixation_ms",
                  *min_fixation_ms, std::format("must be from 0 to {}", formatValue(kMinFixationUpperBoundMs)));
  }
  requirePositive("ivt_velocity_deg_s", ivt_velocity_deg_s);
  requirePositive("idt_dispersion_deg", idt_dispersion_deg);
}

// The binner groups samples into bins, the detector labels the bins, and the assembler merges them into events.
struct EventParser::Pipeline {
  Pipeline(std::unique_ptr<Detector> bin_detector, std::optional<double> min_fixation_ms)
      : detector(std::move(bin_detector)),
        binner(detector->getParameters().bin_width_ms, detector->getParameters().bridges_dropouts),
        assembler(overrideMinFixation(detector->getParameters(), min_fixation_ms)) {}

  // Passes the new bins to the detector, and resets it after each loss longer than kMaxBlinkMs.
  void labelNewBins() {
    std::size_t first_index = unlabelled_count;
    for (std::size_t index = first_index; index < bins.size(); ++index) {
      if (bins[index].onset_ms - std::exchange(last_bin_end_ms, bins[index].end_ms) > kMaxBlinkMs) {
        detector->pushBins(std::span(bins).subspan(first_index, index - first_index), labels);
        detector->flushBins(labels);
        first_index = index;
      }
    }
    detector->pushBins(std::span(bins).subspan(first_index), labels);
  }

  void assembleEvents() {
    for (std::size_t index = 0; index < labels.size(); ++index) assembler.addBin(bins[index], labels[index]);
    bins.erase(bins.begin(), bins.begin() + std::ssize(labels));
    labels.clear();
    unlabelled_count = bins.size();
  }

  void flushStages() {
    labelNewBins();
    detector->flushBins(labels);
    assembleEvents();
    assembler.closePendingEvents();
  }

  std::unique_ptr<Detector> detector;
  SampleBinner binner;
  EventAssembler assembler;
  std::vector<SampleSegment> bins;
  std::size_t unlabelled_count = 0;  // Leading bins that the detector has received but not labelled.
  std::vector<BinLabel> labels;
  double last_bin_end_ms = 0;
  bool is_finished = false;
};

EventParser::EventParser(double px_per_degree, const ParserOptions& options)
    : EventParser(makeDetector(px_per_degree, options), options.min_fixation_ms) {}
EventParser::EventParser(std::unique_ptr<Detector> detector, std::optional<double> min_fixation_ms)
    : pipeline_(std::make_unique<Pipeline>(std::move(detector), min_fixation_ms)) {}
EventParser::EventParser(EventParser&&) noexcept = default;
EventParser& EventParser::operator=(EventParser&&) noexcept = default;
EventParser::~EventParser() = default;

void EventParser::pushSamples(std::span<const GazeSample> samples) {
  Pipeline& pipeline = *pipeline_;
  if (pipeline.is_finished) throw std::logic_error("samples were pushed to a finished EventParser");
  if (!samples.empty() && pipeline.binner.getRecordingExtent().end_index == 0)
    pipeline.assembler.setOnset(samples.front().time_ms);
  for (std::size_t index = 0; index < samples.size(); index += kBlockSamples) {
    pipeline.binner.pushSamples(samples.subspan(index, std::min(kBlockSamples, samples.size() - index)), pipeline.bins);
    pipeline.labelNewBins();
    pipeline.assembleEvents();
  }
  if (pipeline.binner.getLossDurationMs() > kMaxBlinkMs) pipeline.flushStages();
}

void EventParser::finishRecording() {
  Pipeline& pipeline = *pipeline_;
  if (std::exchange(pipeline.is_finished, true)) return;

  pipeline.binner.flushBin(pipeline.bins);
  pipeline.flushStages();
  pipeline.assembler.finishRecording(pipeline.binner.getRecordingExtent());
}

std::vector<GazeEvent> EventParser::takeEvents() { return pipeline_->assembler.takeEvents(); }

std::vector<GazeEvent> parseEvents(std::span<const GazeSample> samples, double px_per_degree,
                                   const ParserOptions& options) {
  return parseEvents(samples, makeDetector(px_per_degree, options), options.min_fixation_ms);
}

std::vector<GazeEvent> parseEvents(std::span<const GazeSample> samples, std::unique_ptr<Detector> detector,
                                   std::optional<double> min_fixation_ms) {
  EventParser parser(std::move(detector), min_fixation_ms);
  parser.pushSamples(samples);
  parser.finishRecording();
  return parser.takeEvents();
}

}  // namespace gazewright::inline core
