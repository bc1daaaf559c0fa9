#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/base/progress.h"
#include "core/storage/subjects.h"
#include "core/study/study.h"
#include "experiment/runner/frame_loop.h"
#include "experiment/simulation/simulated_effects.h"

namespace gazewright::experiment {

struct RunRequest {
  Path study;
  std::string subject;
  int sitting = 1;
  std::string source;  // The value of --source.
  bool resume = false;
  bool headless = false;
  std::optional<std::uint64_t> seed;     // Default: derived from `subject` and `sitting`.
  std::optional<ScreenGeometry> screen;  // Overrides the study's screen geometry.
  SimulatedEffects effects;  // For the virtual subject. A session stores them as the argument of its source.
  DeviceOverrides devices;
};

struct RunResult {
  Path session_path;  // Empty if the run was cancelled before recording started.
  bool is_finished = false;
  std::size_t complete_trial_count = 0;
  std::size_t planned_trial_count = 0;
  std::size_t remaining_trial_count = 0;     // Trials not yet started.
  std::optional<double> fixation_error_deg;  // Virtual subject only: error against the ground truth.
  std::vector<std::string> warnings;

  [[nodiscard]] std::string formatSummary() const;
};

// Throws Error if the requested session already exists or, with `request.resume`, if it cannot be resumed as requested.
void requireSessionState(const StudyLayout& study, const RunRequest& request);

// One run of one subject.
class Run {
 public:
  // Runs the preflight checks and locks the session against other processes. The study is unchanged if it throws.
  explicit Run(const RunRequest& request, const Progress& progress = {});

  [[nodiscard]] const SessionHeader& getHeader() const { return record_.header; }

  // Both block until the run ends. Call exactly one of them, once.
  RunResult executeOnDisplay(Display& display, const RunObserver& observer = {});
  RunResult executeHeadless(const RunObserver& observer = {});

 private:
  void initializeSession(const RunRequest& request);
  void resumeSession(const RunRequest& request);
  // Creates the file, or upgrades a resumed one. No other part of a run holds the StudyWriteLock.
  void prepareSessionFile();
  // Returns false if the operator aborts. Sets `result.warnings`.
  [[nodiscard]] bool runSetup(FrameLoop& frame_loop, RunResult& result) const;

  Study study_;
  std::string requested_subject_;  // Any spelling of the id, or the unique id of a subject whose id is shared.
  SessionSource source_;           // On resuming, its argument may differ from the recorded one.
  bool is_interactive_;
  std::unique_ptr<SessionLock> lock_;
  SessionRecord record_;
  Path session_path_;
  double start_ms_ = 0;
  int background_grey_ = 0;
};

}  // namespace gazewright::experiment
