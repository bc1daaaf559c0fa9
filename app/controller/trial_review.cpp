#include "app/controller/trial_review.h"

#include <format>
#include <vector>

#include "core/study/study.h"

namespace gazewright::app {
namespace {

// Returns an edit that applies `edits` in order, and whose inverse undoes them in reverse order.
StudyEdit chainTrialEdits(std::vector<StudyEdit> edits) {
  if (edits.size() == 1) return edits.front();
  return [edits = std::move(edits)](const Study& study) {
    Study edited = study;
    std::vector<StudyEdit> inverses;
    for (const StudyEdit& edit : edits) {
      EditResult result = edit(edited);
      edited = std::move(result.study);
      inverses.insert(inverses.begin(), std::move(result.inverse));
    }
    return EditResult{std::move(edited), chainTrialEdits(std::move(inverses))};
  };
}

std::optional<int> findRepetition(const analysis::ScanpathSource& source) {
  const SessionHeader& header = source.session->record.header;
  if (header.settings.protocol.repetitions == 1) return std::nullopt;
  return header.plan[source.viewing->trial_index].repetition;
}

}  // namespace

QualityMeasure getDefaultQualityMeasure(const analysis::Selection& selection) {
  const auto has_samples = [](const Session* session) {
    return !session->viewings.empty() && session->viewings[0].data_loss;
  };
  return std::ranges::any_of(selection.sessions, has_samples) ? QualityMeasure::DataLoss : QualityMeasure::Fixations;
}

QString describeViewing(const analysis::ScanpathSource& source) {
  const Viewing& viewing = *source.viewing;
  std::string text =
      std::format("{}, trial {}, {}", source.session->record.header.subject, source.session->getTrial(viewing).number,
                  source.session->getPresentation(viewing).image);
  if (const auto repetition = findRepetition(source)) text += std::format(", repetition {}", *repetition);
  if (viewing.exclusion) text += std::format("\nExcluded ({})", viewing.formatExclusion());
  if (const auto& correction = viewing.correction) {
    if (!correction->keep_reason.empty()) text += std::format("\nKept ({})", correction->keep_reason);
    if (!correction->shift_reason.empty())
      text += std::format("\nShifted by {:g}, {:g} px ({})", correction->shift_px.x, correction->shift_px.y,
                          correction->shift_reason);
  }
  return toQString(text);
}

std::pair<TrialsByRepetition, QString> collectTrials(std::span<const analysis::ScanpathSource> sources) {
  TrialsByRepetition trials;
  std::size_t trial_count = 0;
  for (const analysis::ScanpathSource& source : sources) {
    if (trials[findRepetition(source)][source.session->record.header.uuid]
            .insert(source.session->getTrial(*source.viewing).number)
            .second)
      ++trial_count;
  }
  return {trials, toQString(formatCount(trial_count, "trial"))};
}

StudyEdit correctTrials(const TrialsByRepetition& trials, TrialCorrection correction) {
  std::vector<StudyEdit> edits;
  edits.reserve(trials.size());
  for (const auto& [repetition, trial_set] : trials) {
    correction.repetition = repetition;
    edits.push_back(correctTrials(trial_set, correction));
  }
  return chainTrialEdits(std::move(edits));
}

StudyEdit revertTrials(const TrialsByRepetition& trials) {
  std::vector<StudyEdit> edits;
  edits.reserve(trials.size());
  for (const auto& [repetition, trial_set] : trials) edits.push_back(revertTrials(trial_set, {}, repetition));
  return chainTrialEdits(std::move(edits));
}

}  // namespace gazewright::app
