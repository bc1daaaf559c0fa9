#include "core/io/readers/trial_segmenter.h"

#include <format>

#include "core/base/line_reader.h"

namespace gazewright::inline core {
namespace {

using MatchEntry = std::pair<double, std::string>;

QRegularExpression compilePattern(const std::string& pattern) {
  QRegularExpression expression(QString::fromStdString(pattern));
  if (!expression.isValid()) {
    throw Error("invalid regular expression \"{}\": {}", pattern, expression.errorString().toStdString());
  }
  return expression;
}

void inheritTrialData(RecordedTrial& trial, std::span<const RecordedTrial> original_trials) {
  double max_overlap_ms = 0;
  for (auto source = std::ranges::upper_bound(original_trials, trial.start_ms, {}, &RecordedTrial::end_ms);
       source != original_trials.end() && source->start_ms < trial.end_ms; ++source) {
    for (RecordedDisplay display : source->displays) {
      display.onset_ms = std::max(display.onset_ms, source->start_ms);
      if (display.onset_ms < source->end_ms) trial.displays.push_back(std::move(display));
    }
    const double overlap_ms = std::min(trial.end_ms, source->end_ms) - std::max(trial.start_ms, source->start_ms);
    if (overlap_ms <= max_overlap_ms) continue;
    max_overlap_ms = overlap_ms;
    trial.aois = source->aois;
    trial.variables = source->variables;
  }
}

}  // namespace

void normalizeTrials(std::vector<RecordedTrial>& trials) {
  std::ranges::stable_sort(trials, {}, &RecordedTrial::start_ms);
  for (std::size_t i = 1; i < trials.size(); ++i)
    trials[i - 1].end_ms = std::min(trials[i - 1].end_ms, trials[i].start_ms);
  std::erase_if(trials, [](const RecordedTrial& trial) { return !(trial.end_ms > trial.start_ms); });
}

TrialSegmenter::TrialSegmenter(const ReadOptions& options)
    : start_matches_{compilePattern(options.trial_start_pattern)},
      end_matches_{compilePattern(options.trial_end_pattern)},
      image_matches_{compilePattern(options.image_message_pattern)},
      image_variable_(options.image_variable) {}

void TrialSegmenter::addMessage(double time_ms, std::string_view text) {
  for (PatternMatches* matches : {&start_matches_, &end_matches_, &image_matches_}) {
    if (matches->pattern.pattern().isEmpty()) continue;
    const QString message_text = QString::fromStdString(convertToUtf8(text));
    const auto match = matches->pattern.match(message_text);
    if (!match.hasMatch()) continue;
    const QString name = match.lastCapturedIndex() > 0 ? match.captured(1) : message_text.mid(match.capturedEnd());
    matches->entries.emplace_back(time_ms, name.trimmed().toStdString());
  }
}

std::vector<RecordedTrial> TrialSegmenter::createTrials(std::span<const RecordedTrial> original_trials,
                                                        double end_ms) const {
  std::vector<RecordedTrial> trials;
  for (const auto& [time_ms, name] : start_matches_.entries) {
    // Without an end pattern, a trial ends with the enclosing original trial, since recording may pause after it.
    const auto enclosing_trial = std::ranges::upper_bound(original_trials, time_ms, {}, &RecordedTrial::end_ms);
    const bool is_bounded = end_matches_.entries.empty() && enclosing_trial != original_trials.end();
    trials.push_back({name.empty() ? std::to_string(trials.size() + 1) : name, time_ms,
                      is_bounded ? enclosing_trial->end_ms : end_ms});
  }
  normalizeTrials(trials);
  return trials;
}

void TrialSegmenter::segmentRecording(RecordingFile& file, Recording& recording, double end_ms) {
  for (PatternMatches* matches : {&start_matches_, &end_matches_, &image_matches_}) {
    std::ranges::stable_sort(matches->entries, {}, &MatchEntry::first);
    if (matches->pattern.pattern().isEmpty() || !matches->entries.empty() || !file.rejection_reason.empty()) continue;
    file.rejection_reason =
        std::format("no message matches the pattern \"{}\"", matches->pattern.pattern().toStdString());
  }
  const std::vector<RecordedTrial> original_trials =
      start_matches_.entries.empty() ? std::vector<RecordedTrial>() : recording.trials;
  if (!start_matches_.entries.empty()) recording.trials = createTrials(original_trials, end_ms);
  double previous_end_ms = -std::numeric_limits<double>::infinity();
  for (RecordedTrial& trial : recording.trials) {
    const auto end = std::ranges::upper_bound(end_matches_.entries, trial.start_ms, {}, &MatchEntry::first);
    if (end != end_matches_.entries.end()) trial.end_ms = std::min(trial.end_ms, end->first);
    inheritTrialData(trial, original_trials);
    if (!image_matches_.entries.empty()) trial.displays.clear();
    for (auto image = std::ranges::lower_bound(image_matches_.entries, previous_end_ms, {}, &MatchEntry::first);
         image != image_matches_.entries.end() && image->first < trial.end_ms; ++image) {
      trial.displays.push_back({image->first, {{image->second}}});
    }
    previous_end_ms = trial.end_ms;
    if (image_variable_.empty()) continue;
    if (const std::string& name = trial.variables.getValue(image_variable_); !name.empty())
      trial.displays = {{trial.start_ms, {{name}}}};
  }
  const auto has_variable = [&](const RecordedTrial& trial) { return trial.variables.contains(image_variable_); };
  if (!image_variable_.empty() && file.rejection_reason.empty() &&
      std::ranges::none_of(recording.trials, has_variable)) {
    file.rejection_reason = std::format("no trial has the variable \"{}\"", image_variable_);
  }
}

}  // namespace gazewright::inline core
