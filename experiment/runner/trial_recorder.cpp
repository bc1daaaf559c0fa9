#include "experiment/runner/trial_recorder.h"

#include <format>
#include <ranges>

#include "core/base/text.h"

namespace gazewright::experiment {
namespace {

std::string formatTrialSummary(const Trial& trial) {
  constexpr std::size_t kMaxValueLength = 12;
  constexpr std::size_t kMaxVariableCount = 6;
  std::vector<std::string> variables;
  for (const auto& [name, value] : trial.variables) {
    if (!value.empty() && value.size() <= kMaxValueLength && variables.size() < kMaxVariableCount)
      variables.push_back(std::format("{} = {}", name, value));
  }
  return std::format("Trial {}{}{}{}", trial.number, trial.practice ? " (practice)" : "", variables.empty() ? "" : ": ",
                     joinText(variables, ", "));
}

// Returns the last response of the session's last trial, and the accuracy of its scored responses.
std::string formatResponseSummary(const SessionRecord& record) {
  std::size_t scored_count = 0;
  std::size_t correct_count = 0;
  for (const Presentation& presentation : record.getAllPresentations()) {
    scored_count += presentation.is_correct ? 1 : 0;
    correct_count += presentation.is_correct == true ? 1 : 0;
  }
  const TrialRecord& trial = record.trials.back();
  std::vector<std::string> responses;
  if (trial.outcome) responses.emplace_back(kOutcomes[*trial.outcome]);
  for (const Presentation& presentation : trial.presentations) {
    if (presentation.response)
      responses.push_back(std::format("{} ({:.0f} ms)", presentation.response->value, presentation.response->rt_ms));
  }
  std::vector<std::string> lines;
  if (!responses.empty()) lines.push_back("Last response: " + joinText(responses, ", "));
  if (scored_count > 0) lines.push_back(std::format("Correct: {} of {}", correct_count, scored_count));
  return joinText(lines, "\n");
}

}  // namespace

TrialRecorder::TrialRecorder(SessionContext& context)
    : context_(context),
      planned_trial_(context.record.header.plan[context.record.trials.size()]),
      trial_(context.record.trials.emplace_back()) {
  RunStatus& status = context.frame_loop.getStatus();
  trial_.number = planned_trial_.number;
  trial_.timing = status.timing;
  trial_.camera = status.source.locked_camera;
  status.started_trial_count = context.record.trials.size();
  status.trial_summary = formatTrialSummary(planned_trial_);
}

bool TrialRecorder::recordStart(std::optional<DriftCheck> drift) {
  trial_.drift = drift;
  saveTrial();
  (void)context_.frame_loop.takeMarks();
  return context_.writer.flushToDisk();
}

void TrialRecorder::recordOnset(Presentation presentation, double onset_ms) {
  recordOffset(onset_ms);
  presentation.onset_ms = onset_ms;
  recordMessage(MessageKind::Onset, onset_ms, presentation.screen.getText());
  trial_.presentations.push_back(std::move(presentation));
  frame_logs_.emplace_back();
  saveTrial();
}

void TrialRecorder::recordOffset(double time_ms) {
  const int late_frame_count = context_.frame_loop.takeLateFrameCount();
  if (trial_.presentations.empty() || trial_.presentations.back().offset_ms) return;
  trial_.presentations.back().offset_ms = time_ms;
  trial_.presentations.back().late_frame_count = late_frame_count;
}

void TrialRecorder::recordMessage(MessageKind kind, double time_ms, const std::string& text) {
  context_.writer.add(TimedMessage{time_ms, text, kind});
}

void TrialRecorder::finishTrial(TrialStatus status) {
  for (auto&& [presentation, log] : std::views::zip(trial_.presentations, frame_logs_)) {
    presentation.image_onsets = log.image_onsets;
    presentation.contingent_updates = log.contingent_updates;
  }
  trial_.status = status;
  trial_.marks.merge(context_.frame_loop.takeMarks());
  if (trial_.marks.contains(TrialMark::BackwardTimestamp)) context_.warnings.insert(kBackwardTimestampWarning);
  context_.frame_loop.getStatus().response_summary = formatResponseSummary(context_.record);
  saveTrial();
}

void TrialRecorder::saveTrial() { context_.writer.add(encodeRecord(context_.record.trials.size() - 1, trial_)); }

}  // namespace gazewright::experiment
