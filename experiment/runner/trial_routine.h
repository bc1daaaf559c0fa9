#pragma once

#include <optional>

#include "experiment/runner/prepared_trial.h"

namespace gazewright::experiment {

// Runs and records the next planned trial, of any design. The trial is synced to disk with status Interrupted before
// its first screen appears, so that it is never presented again after a crash. From then until its last screen has
// ended, this thread neither reads nor waits for the disk.
void runTrial(SessionContext& context, const PreparedTrial& prepared, std::optional<DriftCheck> drift);

// Records the next planned trial as skipped.
void skipTrial(SessionContext& context);

}  // namespace gazewright::experiment
