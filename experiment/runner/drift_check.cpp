#include "experiment/runner/drift_check.h"

#include <limits>
#include <vector>

#include "experiment/runner/drift_refinement.h"

namespace gazewright::experiment {
namespace {

constexpr double kDriftTimeoutMs = 5000;
constexpr double kDriftLatencyMs = 400;  // Earlier samples may belong to the previous fixation.
constexpr double kMinDriftFixationMs = 300;

std::vector<GazeEvent> parseFixationsSince(const SessionContext& context, double from_ms) {
  const auto samples =
      sliceSamples(context.frame_loop.getGazeHistory(), {from_ms, std::numeric_limits<double>::infinity()});
  auto events = parseEvents(samples, context.getScreenGeometry().getPxPerDegree(),
                            context.record.header.settings.analysis.parser);
  std::erase_if(events, [](const GazeEvent& event) { return event.kind != EventKind::Fixation; });
  return events;
}

}  // namespace

std::optional<DriftCheck> checkDrift(SessionContext& context) {
  const Point target_px = context.getScreenGeometry().size_px.getCentre();
  context.frame_loop.getStatus().activity = "Drift correction";
  applyDriftRefinement(context);
  context.frame_loop.clearHistory();
  std::optional<double> onset_ms;
  std::optional<DriftCheck> check;
  context.frame_loop.presentFor(
      context.makeTargetScreen(target_px), kDriftTimeoutMs, [&](const FrameLoop::Frame& frame) {
        onset_ms = onset_ms.value_or(frame.time_ms);
        const auto fixations = parseFixationsSince(context, *onset_ms + kDriftLatencyMs);
        if (fixations.empty() || fixations.back().duration_ms < kMinDriftFixationMs) return false;
        const Interval fixation_interval{fixations.back().onset_ms, fixations.back().onset_ms + kMinDriftFixationMs};
        const auto offset_px =
            measureDriftOffset(context.frame_loop.getGazeHistory(), fixation_interval, context.record.header.settings);
        if (offset_px) check = {fixation_interval, *offset_px};
        return check.has_value();
      });
  if (check) queueDriftRefinement(context, target_px, *check);
  return check;
}

}  // namespace gazewright::experiment
