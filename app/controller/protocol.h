#pragma once

#include <vector>

#include "core/study/study.h"
#include "experiment/runner/run.h"

namespace gazewright::app {

// The contents of study.toml and trials.csv.
struct ProtocolFiles {
  StudySettings settings;
  std::vector<Trial> trials;

  friend bool operator==(const ProtocolFiles&, const ProtocolFiles&) = default;
};

// What happens to a value that was both edited and changed elsewhere.
enum class OnConflict { Reject, Overwrite };

[[nodiscard]] ProtocolFiles readProtocolFiles(const StudyLayout& study);

// Applies the differences between `original` and `edited` to the stored files under the StudyWriteLock, which retains
// concurrent edits. An added trial is renumbered if its number has been used meanwhile. Returns whether the stored
// files differed from `original`. With OnConflict::Reject, throws Error, without writing, if both sides changed one
// value.
bool saveProtocol(const StudyLayout& study, const ProtocolFiles& original, const ProtocolFiles& edited,
                  OnConflict on_conflict = OnConflict::Reject);

// Validates `request`. For a live eye tracker, requires `is_screen_confirmed`, and saves `camera`, `request.screen` and
// `request.devices` as an edit of `original_settings`, like `saveProtocol`.
void saveRunSettings(const experiment::RunRequest& request, const StudySettings& original_settings,
                     const CameraSettings& camera, bool is_screen_confirmed);

}  // namespace gazewright::app
