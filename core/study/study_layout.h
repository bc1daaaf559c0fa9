#pragma once

#include "core/base/files.h"

namespace gazewright::inline core {

// The paths of the files and subdirectories in a study directory.
struct StudyLayout {
  Path root;

  [[nodiscard]] Path getSettingsPath() const { return root / "study.toml"; }
  [[nodiscard]] Path getTrialsPath() const { return root / "trials.csv"; }
  [[nodiscard]] Path getSubjectsPath() const { return root / "subjects.csv"; }
  [[nodiscard]] Path getTrialCounterPath() const { return root / "last_trial_number.txt"; }
  [[nodiscard]] Path getPixelHashesPath() const { return root / "pixel_hashes.json"; }
  [[nodiscard]] Path getStimuliDirectory() const { return root / "stimuli"; }
  [[nodiscard]] Path getSessionsDirectory() const { return root / "sessions"; }
  [[nodiscard]] Path getModelsDirectory() const { return root.empty() ? root : root / "models"; }
  [[nodiscard]] Path getCorrectionsDirectory() const { return root / "corrections"; }
};

}  // namespace gazewright::inline core
