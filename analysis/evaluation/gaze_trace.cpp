#include "analysis/evaluation/gaze_trace.h"

#include "core/gaze/events/event_parser.h"
#include "core/storage/study_loader.h"

namespace gazewright::analysis {
namespace {

struct ParsedGaze {
  std::vector<GazeSample> samples;
  std::vector<GazeEvent> events;

  [[nodiscard]] std::size_t getByteSize() const {
    return std::span(samples).size_bytes() + std::span(events).size_bytes();
  }
};

// Resuming or recalibrating a session changes its fixations, so they serve as the key for its gaze samples.
CacheKey computeGazeKey(const Session& session, const AnalysisSettings& settings) {
  const ParserOptions& parser = settings.parser;
  CacheKey key =
      CacheKey().combineWith(session.record.header.uuid, kEyes[session.record.header.resolveEye(settings)],
                             session.viewings.size(), kParserMethods[parser.method],
                             parser.min_fixation_ms.value_or(-1), parser.ivt_velocity_deg_s, parser.idt_dispersion_deg);
  for (const Viewing& viewing : session.viewings) {
    for (const Fixation& fixation : viewing.fixations)
      key = key.combineWith(fixation.position_px.x, fixation.position_px.y);
  }
  return key;
}

void addSamples(const Analysis& analysis, const ScanpathSource& source, GazeTrace& trace) {
  const Session& session = *source.session;
  const Viewing& viewing = *source.viewing;
  const SessionHeader& header = session.record.header;
  if (!header.settings.screen || !viewing.rate_hz) return;
  const ParserOptions& parser = analysis.getStudy().settings.analysis.parser;
  // Parses the whole session, so that the events match its fixations.
  const auto gaze =
      analysis.getCache().getOrCompute(computeGazeKey(session, analysis.getStudy().settings.analysis), [&] {
        ParsedGaze parsed{loadGaze(analysis.getStudy(), session)};
        parsed.events = parseEvents(parsed.samples, header.settings.screen->getPxPerDegree(), parser);
        return parsed;
      });

  const Presentation& presentation = session.getPresentation(viewing);
  const Interval shown_interval = getPresentationInterval(header, presentation);
  trace.to_ms = std::min(shown_interval.getDurationMs(), analysis.getOptions().selection.to_ms.value_or(HUGE_VAL));
  const Interval requested_interval{shown_interval.from_ms + trace.from_ms, shown_interval.from_ms + trace.to_ms};
  const Point shift_px = viewing.correction ? viewing.correction->shift_px : Point();
  for (GazeSample sample : sliceSamples(gaze->samples, requested_interval)) {
    sample.time_ms -= shown_interval.from_ms;
    if (sample.position_px)
      sample.position_px = presentation.placement.imageFromScreen(*sample.position_px - viewing.drift_px) + shift_px;
    trace.samples.push_back(sample);
  }
  trace.events.clear();
  for (const GazeEvent& event : gaze->events) {
    const double from_ms = std::max(event.onset_ms, requested_interval.from_ms);
    const double to_ms = std::min(event.onset_ms + event.duration_ms, requested_interval.to_ms);
    if (from_ms < to_ms)
      trace.events.push_back(
          {.kind = event.kind, .onset_ms = from_ms - shown_interval.from_ms, .duration_ms = to_ms - from_ms});
  }
}

}  // namespace

Scanpath fillMissingTimes(Scanpath path) {
  for (Fixation& fixation : path.fixations) fixation.duration_ms = fixation.duration_ms.value_or(kDefaultFixationMs);
  estimateOnsets(path.fixations);
  return path;
}

std::optional<GazeTrace> loadGazeTrace(const Analysis& analysis, std::size_t image_index, std::string_view viewer) {
  auto coded = analysis.findScanpath(image_index, viewer);
  if (!coded) return std::nullopt;
  GazeTrace trace{fillMissingTimes(std::move(coded->path))};
  for (const Fixation& fixation : trace.path.fixations) {
    trace.events.push_back(
        {.kind = EventKind::Fixation, .onset_ms = *fixation.onset_ms, .duration_ms = *fixation.duration_ms});
    trace.to_ms = std::max(trace.to_ms, *fixation.onset_ms + *fixation.duration_ms);
  }
  const ViewedImage& image = analysis.getSelection().images[image_index];
  if (const auto index = image.findScanpathIndex(viewer)) {
    trace.from_ms = analysis.getOptions().selection.from_ms.value_or(0);
    addSamples(analysis, image.sources[*index], trace);
  }
  trace.to_ms = std::max(trace.to_ms, trace.from_ms + 1);
  return trace;
}

}  // namespace gazewright::analysis
