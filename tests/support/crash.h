#pragma once

#include "core/study/study_layout.h"

namespace gazewright {

// Writes a study of four trials, whose run lasts at least kCrashTestMinFrames frames.
StudyLayout writeCrashTestStudy(const Path& directory);
inline constexpr int kCrashTestMinFrames = 400;

// The progress of a run when it was killed.
struct CrashState {
  double time_ms = 0;
  std::size_t finished_trial_count = 0;
  std::size_t presented_scene_count = 0;
};

// Runs `subject` in a child process that receives SIGKILL at `frame`. If `is_paced`, the child runs in real time.
CrashState runUntilCrash(const StudyLayout& study, const std::string& subject, int frame, bool is_paced = false);

}  // namespace gazewright
