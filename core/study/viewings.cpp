#include "core/study/viewings.h"

#include <algorithm>
#include <utility>

#include "core/study/gaze_quality.h"

namespace gazewright::inline core {
namespace {

std::vector<Fixation> extractFixations(std::span<const GazeEvent> events, Interval interval, const Placement& placement,
                                       Point drift_px) {
  const auto get_end_ms = [](const GazeEvent& event) { return event.onset_ms + event.duration_ms; };
  std::vector<Fixation> fixations;
  bool has_loss = false;
  for (auto event = std::ranges::upper_bound(events, interval.from_ms, {}, get_end_ms);
       event != events.end() && event->onset_ms < interval.to_ms; ++event) {
    has_loss = has_loss || event->kind == EventKind::Lost;
    if (event->kind != EventKind::Fixation) continue;
    fixations.push_back(clipFixation({.position_px = placement.imageFromScreen(*event->position_px - drift_px),
                                      .onset_ms = event->onset_ms,
                                      .duration_ms = event->duration_ms,
                                      .pupil_px = event->pupil_px,
                                      .after_loss = std::exchange(has_loss, false),
                                      .is_truncated = get_end_ms(*event) >= interval.to_ms},
                                     interval));
  }
  return fixations;
}

std::vector<Interval> toFixationIntervals(std::span<const Fixation> fixations, Interval interval) {
  std::vector<Interval> intervals;
  for (const Fixation& fixation : fixations) {
    const double onset_ms = interval.from_ms + *fixation.onset_ms;
    // Shortened by 0.1 ms, so that rounding never includes the next sample.
    intervals.push_back({onset_ms, onset_ms + *fixation.duration_ms - 0.1});
  }
  return intervals;
}

std::optional<double> computeRateHz(std::span<const GazeSample> samples) {
  if (samples.size() < 2 || samples.back().time_ms == samples.front().time_ms) return std::nullopt;
  return 1000 * static_cast<double>(samples.size() - 1) / (samples.back().time_ms - samples.front().time_ms);
}

const std::vector<Fixation>& selectImportedFixations(const SessionHeader& header, const Presentation& presentation,
                                                     const AnalysisSettings& settings) {
  const auto other_eye = presentation.other_eye_fixations.find(header.resolveEye(settings));
  return other_eye == presentation.other_eye_fixations.end() ? presentation.imported_fixations : other_eye->second;
}

// An offset beyond `max_drift_deg` is reported, but not subtracted.
void measureDrift(Viewing& viewing, std::span<const GazeSample> gaze, Interval interval,
                  const StudySettings& settings) {
  viewing.drift_px = measureDriftOffset(gaze, interval, settings).value_or(Point());
  if (const auto gaze_px = computeMedianGaze(sliceSamples(gaze, interval)))
    viewing.drift_deg = settings.screen->computeAngleDeg(settings.screen->size_px.getCentre(), *gaze_px);
}

}  // namespace

std::vector<Viewing> deriveViewings(const SessionRecord& session, std::span<const GazeSample> gaze,
                                    const AnalysisSettings& settings) {
  const auto& screen = session.header.settings.screen;
  const auto events = screen && !session.header.uses_vendor_fixations
                          ? parseEvents(gaze, screen->getPxPerDegree(), settings.parser)
                          : std::vector<GazeEvent>();
  std::vector<Viewing> viewings;
  for (const auto& [trial_index, trial] : std::views::zip(std::views::iota(0UZ), session.trials)) {
    for (const auto& [presentation_index, presentation] : std::views::zip(std::views::iota(0UZ), trial.presentations)) {
      Viewing& viewing =
          viewings.emplace_back(Viewing{trial_index, presentation_index, presentation.px_per_degree,
                                        selectImportedFixations(session.header, presentation, settings)});
      if (screen) viewing.px_per_degree = presentation.placement.getImagePxPerDegree(*screen);
      if (screen && !(session.header.uses_vendor_fixations && gaze.empty())) {
        const Interval interval = getPresentationInterval(session.header, presentation);
        if (!session.header.uses_vendor_fixations) {
          // Measured again instead of using the recorded offset, so that it reflects offline recalibration.
          if (trial.drift) measureDrift(viewing, gaze, trial.drift->fixation_interval, session.header.settings);
          viewing.fixations = extractFixations(events, interval, presentation.placement, viewing.drift_px);
        }
        viewing.rate_hz = computeRateHz(sliceSamples(gaze, interval));
        viewing.data_loss = computeDataLoss(gaze, interval);
        viewing.rms_s2s_deg = computeRmsStepDeg(gaze, toFixationIntervals(viewing.fixations, interval), *screen);
      }
      if (trial.status != TrialStatus::Complete) {
        viewing.exclusion = Exclusion::fromStatus(trial.status);
      } else if (session.header.plan[trial_index].practice) {
        viewing.exclusion = Exclusion{Exclusion::Cause::Practice};
      } else if (viewing.data_loss > settings.max_data_loss) {
        viewing.exclusion = Exclusion{Exclusion::Cause::DataLoss};
      }
    }
  }
  return viewings;
}

}  // namespace gazewright::inline core
