#include "core/io/readers/recording_builder.h"

#include <algorithm>
#include <format>
#include <set>

#include "core/base/containers.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/line_reader.h"

namespace gazewright::inline core {
namespace {

constexpr double kMaxTimeMs = 1e15;
constexpr double kMaxCoordinate = 1e6;     // EyeLink writes 1e8 for a missing position.
constexpr double kInterTrialGapMs = 1000;  // Inserted between trials whose clocks restart.
constexpr std::size_t kMaxRateIntervals = 20'000;
constexpr std::size_t kMaxRetainedMessages = 100;
constexpr std::size_t kMaxWarnings = 20;
constexpr std::size_t kMaxRecordings = 100'000;

void dropInvalidValues(std::optional<Point>& position, std::optional<double>& pupil_size) {
  const auto is_in_range = [](double value) { return std::abs(value) < kMaxCoordinate; };
  if (position && (!is_in_range(position->x) || !is_in_range(position->y))) position.reset();
  if (pupil_size && (*pupil_size <= 0 || !is_in_range(*pupil_size))) pupil_size.reset();
}

// Returns the mean interval, excluding pauses. The median is biased: integer timestamps at 60 Hz differ by 16 or 17 ms.
std::optional<double> estimateSampleIntervalMs(const std::vector<double>& sample_intervals_ms) {
  if (sample_intervals_ms.empty()) return std::nullopt;
  const double median_ms = computeMedian(sample_intervals_ms);
  RunningStatistics regular_intervals;
  for (const double interval_ms : sample_intervals_ms) {
    if (interval_ms <= 3.5 * median_ms) regular_intervals.add(interval_ms);
  }
  return regular_intervals.getMean() > 1e-6 ? regular_intervals.getMean() : std::nullopt;
}

}  // namespace

RecordingBuilder::RecordingBuilder(RecordingFile file, const ReadOptions& options, const SampleListener& listener,
                                   Progress progress)
    : file_(std::move(file)), options_(&options), listener_(&listener), progress_(std::move(progress)) {
  file_.recordings.emplace_back();
  states_.push_back({TrialSegmenter(options)});
}

void RecordingBuilder::selectRecording(std::string_view subject, std::string_view sitting) {
  if (!recording_indices_.empty() && states_[current_index_].subject == subject &&
      states_[current_index_].sitting == sitting)
    return;
  const auto [entry, is_new] =
      recording_indices_.try_emplace({std::string(subject), std::string(sitting)}, recording_indices_.size());
  if (entry->second >= kMaxRecordings) {
    throw Error("{}: the number of subject and session combinations exceeds the limit of {}", file_.path.string(),
                kMaxRecordings);
  }
  if (entry->second == states_.size()) {
    Recording new_recording{.screen = getRecording().screen,
                            .coordinates = getRecording().coordinates,
                            .pupil_unit = getRecording().pupil_unit};
    file_.recordings.push_back(std::move(new_recording));
    states_.push_back({TrialSegmenter(*options_)});
  }
  current_index_ = entry->second;
  if (!is_new) return;
  if (!subject.empty()) getRecording().subject = subject;
  states_[current_index_].subject = subject;
  states_[current_index_].sitting = sitting;
}

double RecordingBuilder::applyClockOffset(double time_ms) const {
  if (!(std::abs(time_ms) < kMaxTimeMs)) {
    throw Error("{}: timestamp is {} ms, expected a magnitude below {} ms; check the time unit", file_.path.string(),
                formatValue(time_ms), formatValue(kMaxTimeMs));
  }
  return time_ms + states_[current_index_].clock_offset_ms;
}

RecordedTrial* RecordingBuilder::selectTrial(std::string_view id, std::string_view image, double time_ms) {
  RecordingState& state = states_[current_index_];
  if (state.trial_id == id && state.image == image) return nullptr;
  state.trial_id = id;
  state.image = image;
  const double latest_ms = getRecording().sample_count > 0 ? state.last_sample_ms : state.last_fixation_end_ms;
  if (applyClockOffset(time_ms) < latest_ms) {
    state.clock_offset_ms = std::ceil(latest_ms) + kInterTrialGapMs - std::floor(time_ms);
    state.fixation_runs = {};
  }
  state.is_in_trial = !id.empty() || !image.empty();
  if (!state.is_in_trial) return nullptr;
  state.has_row_based_trials = true;
  std::vector<RecordedTrial>& trials = getRecording().trials;
  const double start_ms = applyClockOffset(time_ms);
  trials.push_back({id.empty() ? std::to_string(trials.size() + 1) : std::string(id), start_ms, start_ms});
  if (!image.empty()) trials.back().displays.push_back({start_ms, {{std::string(image)}}});
  return &trials.back();
}

void RecordingBuilder::extendTrial(double start_ms, double end_ms) {
  RecordingState& state = states_[current_index_];
  state.start_ms = std::min(state.start_ms, start_ms);
  if (state.is_in_trial) getRecording().trials.back().end_ms = std::max(getRecording().trials.back().end_ms, end_ms);
}

void RecordingBuilder::addSample(TrackerSample sample) {
  Recording& recording = getRecording();
  RecordingState& state = states_[current_index_];
  bool is_lost = true;
  for (std::size_t eye_index = 0; eye_index < sample.eyes.size(); ++eye_index) {
    dropInvalidValues(sample.eyes[eye_index].position, sample.eyes[eye_index].pupil_size);
    if (!sample.eyes[eye_index].position) continue;
    recording.has_eye[eye_index] = true;
    is_lost = false;
  }
  recording.lost_sample_count += is_lost ? 1 : 0;
  sample.time_ms = applyClockOffset(sample.time_ms);
  const double interval_ms = sample.time_ms - state.last_sample_ms;
  if (++recording.sample_count > 1 && interval_ms < 0) {
    ++out_of_order_count_;
    if (interval_ms < -kInterTrialGapMs && file_.rejection_reason.empty()) {
      rejectFile(
          std::format("the timestamp decreases by {} ms at sample {}; sort the rows, or use one file per recording",
                      formatValue(-interval_ms), recording.sample_count));
    }
    return;
  }
  if (recording.sample_count > 1 && state.sample_intervals_ms.size() < kMaxRateIntervals)
    state.sample_intervals_ms.push_back(interval_ms);
  state.last_sample_ms = sample.time_ms;
  extendTrial(sample.time_ms, sample.time_ms);
  if (*listener_) (*listener_)(current_index_, sample);
}

void RecordingBuilder::addFixation(VendorFixation fixation, bool has_onset) {
  RecordingState& state = states_[current_index_];
  Recording& recording = getRecording();
  dropInvalidValues(fixation.position, fixation.pupil_size);
  if (!(fixation.duration_ms >= 0 && fixation.duration_ms < kMaxTimeMs)) fixation.duration_ms.reset();
  fixation.onset_ms =
      has_onset ? applyClockOffset(fixation.onset_ms) : std::max(applyClockOffset(0), state.last_fixation_end_ms);
  const double end_ms = fixation.onset_ms + std::max(1.0, fixation.duration_ms.value_or(0));
  state.last_fixation_end_ms = std::max(state.last_fixation_end_ms, end_ms);
  if (recording.sample_count == 0) extendTrial(fixation.onset_ms, end_ms);
  recording.has_fixation_onsets = recording.has_fixation_onsets && has_onset;
  recording.has_eye[static_cast<std::size_t>(fixation.eye)] = true;
  recording.fixations.push_back(fixation);
}

void RecordingBuilder::addFixationSample(std::string_view id, VendorFixation reported, const TrackerSample& sample) {
  RecordingState& state = states_[current_index_];
  FixationRun& run = state.fixation_runs[static_cast<std::size_t>(reported.eye)];
  if (id.empty()) return;
  if (id != run.id) {
    run = {std::string(id), getRecording().fixations.size()};
    addFixation(reported);
  }
  VendorFixation& fixation = getRecording().fixations[run.fixation_index];
  EyeSample gaze = sample.getEye(reported.eye);
  dropInvalidValues(gaze.position, gaze.pupil_size);
  dropInvalidValues(reported.position, reported.pupil_size);
  if (reported.position) {
    fixation.position = reported.position;
  } else if (gaze.position) {
    const Point mean = fixation.position.value_or(Point());
    fixation.position = mean + (*gaze.position - mean) / ++run.position_count;
  }
  const double interval_ms = state.sample_intervals_ms.empty() ? 0 : state.sample_intervals_ms.front();
  const double elapsed_ms = applyClockOffset(sample.time_ms) + interval_ms - fixation.onset_ms;
  fixation.duration_ms = std::clamp(reported.duration_ms.value_or(elapsed_ms), 0.0, kMaxTimeMs);
  if (getRecording().sample_count > 0) return;
  const double end_ms = fixation.onset_ms + *fixation.duration_ms;
  state.last_fixation_end_ms = std::max(state.last_fixation_end_ms, end_ms);
  extendTrial(fixation.onset_ms, end_ms);
}

void RecordingBuilder::addMessage(double time_ms, std::string_view text) {
  if (text.empty()) return;
  if (file_.first_messages.size() < kMaxRetainedMessages) file_.first_messages.push_back(convertToUtf8(text));
  states_[current_index_].segmenter.addMessage(applyClockOffset(time_ms), text);
  getRecording().messages.push_back({applyClockOffset(time_ms), convertToUtf8(text)});
}

void RecordingBuilder::addValidation(ImportedValidation validation) {
  const auto is_angle = [](std::optional<double> error_deg) { return error_deg >= 0 && error_deg <= 180; };
  if (!is_angle(validation.mean_error_deg)) return;
  if (!is_angle(validation.max_error_deg)) validation.max_error_deg.reset();
  validation.time_ms = applyClockOffset(validation.time_ms);
  getRecording().validations.push_back(validation);
}

void RecordingBuilder::setSubjectVariable(std::string_view name, std::string_view value) {
  if (!name.empty() && !value.empty()) getRecording().subject_variables[convertToUtf8(name)] = convertToUtf8(value);
}

void RecordingBuilder::reportMapping(std::string_view key, std::string_view value) {
  auto entry = std::ranges::find(file_.mapping, key, &ColumnAssignment::key);
  if (entry == file_.mapping.end()) entry = file_.mapping.insert(entry, {std::string(key)});
  entry->value = convertToUtf8(value);
}

void RecordingBuilder::reportUnusedColumns(const std::vector<std::string>& names) {
  std::set<std::string> listed_names(std::from_range, file_.unused_columns);
  for (const std::string& name : names | std::views::transform(convertToUtf8)) {
    if (!name.empty() && listed_names.insert(name).second) file_.unused_columns.push_back(name);
  }
}

void RecordingBuilder::discardRateEstimate() {
  for (RecordingState& state : states_) state.sample_intervals_ms.clear();
}

void RecordingBuilder::rejectFile(std::string_view reason) {
  if (file_.rejection_reason.empty()) file_.rejection_reason = reason;
}

void RecordingBuilder::addWarning(const std::string& text) {
  if (file_.warnings.size() < kMaxWarnings) appendIfAbsent(file_.warnings, text);
}

void RecordingBuilder::reportTruncation(std::optional<std::size_t> line_number) {
  if (line_number)
    file_.warnings.push_back(
        std::format("the file is truncated at line {}; all earlier lines were read", *line_number));
}

// One eye cannot fixate two positions at once, so such rows belong to several subjects or trials. Rounded onsets and
// durations overlap slightly, and a vendor's parser may write an occasional duplicate.
void RecordingBuilder::rejectOverlappingFixations(const Recording& recording) {
  constexpr std::size_t kFixationsPerToleratedOverlap = 20;
  std::array<const VendorFixation*, 3> previous_by_eye{};
  std::vector<double> overlap_onsets_ms;
  for (const VendorFixation& fixation : recording.fixations) {
    const VendorFixation* previous = std::exchange(previous_by_eye[static_cast<std::size_t>(fixation.eye)], &fixation);
    if (!previous) continue;
    const double previous_duration_ms = previous->duration_ms.value_or(0);
    const double tolerance_ms = std::min(previous_duration_ms, fixation.duration_ms.value_or(0)) / 2;
    if (previous->onset_ms + previous_duration_ms - fixation.onset_ms > tolerance_ms)
      overlap_onsets_ms.push_back(fixation.onset_ms);
  }
  if (overlap_onsets_ms.size() * kFixationsPerToleratedOverlap <= recording.fixations.size()) return;
  rejectFile(
      std::format("{} of {} fixations overlap the previous one in time, first at {} ms; if the file has several "
                  "subjects or trials, give --map subject=COLUMN or trial=COLUMN, and otherwise check the time unit",
                  overlap_onsets_ms.size(), recording.fixations.size(), formatValue(overlap_onsets_ms.front())));
}

void RecordingBuilder::finishRecording(Recording& recording, RecordingState& state) {
  const std::optional<double> interval_ms = estimateSampleIntervalMs(state.sample_intervals_ms);
  if (interval_ms && !recording.rate_hz) recording.rate_hz = 1000 / *interval_ms;
  const double last_interval_ms = recording.sample_count > 0 ? interval_ms.value_or(1) : 0;
  const double end_ms =
      recording.sample_count > 0 ? state.last_sample_ms + last_interval_ms : state.last_fixation_end_ms;
  for (RecordedTrial& trial : recording.trials) trial.end_ms += state.has_row_based_trials ? last_interval_ms : 0;
  if (recording.trials.empty()) recording.trials.push_back({"1", state.start_ms, end_ms});
  normalizeTrials(recording.trials);
  std::ranges::stable_sort(recording.fixations, {}, &VendorFixation::onset_ms);
  std::ranges::stable_sort(recording.messages, {}, &TimedMessage::time_ms);
  std::ranges::stable_sort(recording.validations, {}, &ImportedValidation::time_ms);
  if (recording.sample_count == 0 && file_.missing_parameters.empty()) rejectOverlappingFixations(recording);
  state.segmenter.segmentRecording(file_, recording, end_ms);
}

RecordingFile RecordingBuilder::buildFile() {
  std::size_t sample_count = 0;
  std::size_t fixation_count = 0;
  for (const Recording& recording : file_.recordings) {
    sample_count += recording.sample_count;
    fixation_count += recording.fixations.size();
  }
  if (sample_count + fixation_count == 0 && file_.missing_parameters.empty())
    rejectFile("the file contains no samples and no fixations");
  for (const auto& [recording, state] : std::views::zip(file_.recordings, states_)) finishRecording(recording, state);
  if (out_of_order_count_ > 0) {
    const std::string count_text = formatCount(out_of_order_count_, "sample");
    if (out_of_order_count_ > sample_count / 100) {
      rejectFile(
          std::format("the timestamp decreases at {}; sort the rows, or map the trial or subject column", count_text));
    }
    addWarning(std::format("skipped {} with a decreasing timestamp", count_text));
  }
  return std::move(file_);
}

}  // namespace gazewright::inline core
