#include "core/io/import/recording_session.h"

#include <cmath>
#include <utility>

#include "core/gaze/events/event_parser.h"
#include "core/storage/session_file.h"

namespace gazewright::inline core {
namespace {

// As for detected fixations: keeps one that starts before the presentation, and clips one that ends after it.
std::vector<Fixation> convertVendorFixations(const RecordingPlan::PlannedPresentation& presentation,
                                             std::span<const VendorFixation> vendor_fixations, bool has_onsets) {
  const Placement placement = presentation.composition.getPlacement();
  std::vector<Fixation> fixations;
  std::optional<double> previous_end_ms;
  bool is_after_loss = false;
  for (const VendorFixation& fixation : vendor_fixations) {
    const double end_ms = fixation.onset_ms + fixation.duration_ms.value_or(0);
    if (fixation.onset_ms >= presentation.interval.to_ms ||
        (fixation.onset_ms < presentation.interval.from_ms && end_ms <= presentation.interval.from_ms))
      continue;
    is_after_loss = is_after_loss || !fixation.position ||
                    (fixation.duration_ms && previous_end_ms && fixation.onset_ms - *previous_end_ms > kMaxBlinkMs);
    previous_end_ms = end_ms;
    if (!fixation.position) continue;
    fixations.push_back(clipFixation({placement.imageFromScreen(*fixation.position), fixation.onset_ms,
                                      fixation.duration_ms, fixation.pupil_size, std::exchange(is_after_loss, false)},
                                     presentation.interval));
    if (!has_onsets) fixations.back().onset_ms.reset();
  }
  return fixations;
}

TrialRecord makeImportedTrial(const Recording& recording, const RecordingPlan::Trial& planned_trial,
                              StimulusFactory& stimulus_factory) {
  const double clock_origin_ms = computeClockOriginMs(recording);
  const bool has_onsets = recording.has_fixation_onsets;
  TrialRecord trial{
      .number = planned_trial.number, .status = TrialStatus::Complete, .variables = planned_trial.variables};
  for (const RecordingPlan::PlannedPresentation& planned : planned_trial.presentations) {
    Presentation& presentation = trial.presentations.emplace_back();
    stimulus_factory.assignStimulus(presentation, planned.composition);
    presentation.onset_ms = planned.interval.from_ms - clock_origin_ms;
    if (has_onsets) presentation.offset_ms = planned.interval.to_ms - clock_origin_ms;
    presentation.imported_fixations = convertVendorFixations(planned, planned_trial.fixations, has_onsets);
    for (const auto& [eye, fixations] : planned_trial.other_eye_fixations)
      presentation.other_eye_fixations[eye] = convertVendorFixations(planned, fixations, has_onsets);
  }
  return trial;
}

}  // namespace

double computeClockOriginMs(const Recording& recording) {
  constexpr double kMinEpochTimestampMs = 1e11;
  const double first_ms = recording.trials.empty() ? 0 : recording.trials.front().start_ms;
  return first_ms > kMinEpochTimestampMs ? std::floor(first_ms) : 0;
}

SessionRecord makeImportedSession(const Recording& recording, const RecordingPlan& plan, const std::string& format,
                                  StimulusFactory& stimulus_factory) {
  SessionRecord session{.header = makeSessionHeader(plan.subject, 1, {SourceKind::Import, format}),
                        .messages = recording.messages,
                        .imported_validations = recording.validations};
  session.header.settings = {plan.screen, {.task = Task::FreeViewing}, {}, {.aoi_margin_deg = 0}};
  session.header.uses_vendor_fixations = plan.uses_vendor_fixations;
  session.header.eye = plan.eye;
  session.header.pupil_unit = recording.pupil_unit;
  const double clock_origin_ms = computeClockOriginMs(recording);
  for (TimedMessage& message : session.messages) message.time_ms -= clock_origin_ms;
  for (ImportedValidation& validation : session.imported_validations) validation.time_ms -= clock_origin_ms;
  for (const RecordingPlan::Trial& planned_trial : plan.trials) {
    session.trials.push_back(makeImportedTrial(recording, planned_trial, stimulus_factory));
    session.header.plan.push_back({planned_trial.number, session.trials.back().presentations.front().image});
  }
  return session;
}

}  // namespace gazewright::inline core
