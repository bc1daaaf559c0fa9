#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "experiment/runner/session_context.h"

namespace gazewright::experiment {

// Appends the next planned trial to the session's record, and passes each change of it to the session writer.
class TrialRecorder {
 public:
  explicit TrialRecorder(SessionContext& context);

  [[nodiscard]] const Trial& getPlannedTrial() const { return planned_trial_; }
  [[nodiscard]] TrialRecord& getRecord() { return trial_; }

  // Returns false if the trial record cannot be synced to disk.
  [[nodiscard]] bool recordStart(std::optional<DriftCheck> drift);
  // Ends the previous presentation, and appends `presentation`.
  void recordOnset(Presentation presentation, double onset_ms);
  // Ends the last presentation, unless it has ended.
  void recordOffset(double time_ms);
  // Both apply to the last presentation.
  void recordImageOnset(ImageOnset onset) { frame_logs_.back().image_onsets.push_back(std::move(onset)); }
  void recordContingentUpdate(ContingentUpdate update) { frame_logs_.back().contingent_updates.push_back(update); }
  void recordMessage(MessageKind kind, double time_ms, const std::string& text);
  // May be called again, after the record has changed.
  void finishTrial(TrialStatus status);

 private:
  // Added to a presentation when the trial ends, since encoding thousands of entries at an onset would delay a frame.
  struct FrameLog {
    std::vector<ImageOnset> image_onsets;
    std::vector<ContingentUpdate> contingent_updates;
  };

  void saveTrial();

  SessionContext& context_;
  const Trial& planned_trial_;
  TrialRecord& trial_;
  std::vector<FrameLog> frame_logs_;  // One per presentation.
};

}  // namespace gazewright::experiment
