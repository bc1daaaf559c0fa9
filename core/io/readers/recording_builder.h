#pragma once

#include <limits>
#include <map>

#include "core/io/readers/trial_segmenter.h"

namespace gazewright::inline core {

// Builds a RecordingFile from a format reader's output. Time arguments are in milliseconds on the file's clock.
class RecordingBuilder {
 public:
  // `options` and `listener` must outlive the builder.
  RecordingBuilder(RecordingFile file, const ReadOptions& options, const SampleListener& listener, Progress progress);

  [[nodiscard]] const ReadOptions& getOptions() const { return *options_; }
  [[nodiscard]] const Progress& getProgress() const { return progress_; }
  [[nodiscard]] RecordingFile& getFile() { return file_; }
  [[nodiscard]] Recording& getRecording() { return file_.recordings[current_index_]; }

  // For tables with `subject`, and optionally `sitting`, in each row. A new recording inherits the screen, coordinate
  // system and pupil unit of the current one.
  void selectRecording(std::string_view subject, std::string_view sitting = {});
  // For tables with a trial `id` or `image` in each row; a row with neither is in no trial. If the clock restarts in a
  // new trial, it is offset to follow the previous one. Returns the trial if it is new, otherwise nullptr.
  RecordedTrial* selectTrial(std::string_view id, std::string_view image, double time_ms);

  void addSample(TrackerSample sample);
  // If `has_onset` is false, ignores `fixation.onset_ms` and starts the fixation at the end of the previous one.
  void addFixation(VendorFixation fixation, bool has_onset = true);
  // For tables that label each sample with a fixation `id`; an empty `id` means no fixation. A position or duration
  // that is missing from `reported` is computed from the samples with that `id`.
  void addFixationSample(std::string_view id, VendorFixation reported, const TrackerSample& sample);
  void addMessage(double time_ms, std::string_view text);
  void addValidation(ImportedValidation validation);
  // Sets a variable of the current recording's subject, such as age or group. Ignores an empty `name` or `value`.
  void setSubjectVariable(std::string_view name, std::string_view value);

  // Records how the table is read, for the user to check. Replaces an earlier value of `key`.
  void reportMapping(std::string_view key, std::string_view value);
  // Appends the non-empty `names` that are not listed yet.
  void reportUnusedColumns(const std::vector<std::string>& names);

  // Call this if the file's time unit is unknown.
  void discardRateEstimate();
  void rejectFile(std::string_view reason);
  // Ignores duplicates.
  void addWarning(const std::string& text);
  void reportTruncation(std::optional<std::size_t> line_number);

  [[nodiscard]] RecordingFile buildFile();

 private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  struct FixationRun {
    std::string id;
    std::size_t fixation_index = 0;
    double position_count = 0;
  };
  struct RecordingState {
    TrialSegmenter segmenter;
    std::string subject;
    std::string sitting;
    std::string trial_id;
    std::string image;
    bool is_in_trial = false;
    bool has_row_based_trials = false;  // If true, trial ends still exclude the last sample interval.
    double clock_offset_ms = 0;
    double start_ms = kInfinity;
    double last_sample_ms = -kInfinity;
    double last_fixation_end_ms = -kInfinity;
    std::vector<double> sample_intervals_ms;
    std::array<FixationRun, 3> fixation_runs;
  };

  [[nodiscard]] double applyClockOffset(double time_ms) const;
  void extendTrial(double start_ms, double end_ms);
  void rejectOverlappingFixations(const Recording& recording);
  void finishRecording(Recording& recording, RecordingState& state);

  RecordingFile file_;
  const ReadOptions* options_;
  const SampleListener* listener_;
  Progress progress_;
  std::vector<RecordingState> states_;
  std::map<std::pair<std::string, std::string>, std::size_t> recording_indices_;
  std::size_t current_index_ = 0;
  std::size_t out_of_order_count_ = 0;
};

}  // namespace gazewright::inline core
