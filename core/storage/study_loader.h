#pragma once

#include "core/base/progress.h"
#include "core/storage/study_files.h"
#include "core/study/study.h"

namespace gazewright::inline core {

// Loads the settings, trials and their stimuli, but no sessions. Throws Error if any is invalid or missing, except that
// an image of a custom task is marked as missing instead.
[[nodiscard]] Study loadStudyDesign(const Path& directory, const Progress& progress = {});

// Loads the whole study. A corrupt session file is skipped with a warning, as are the viewings of a missing image.
// `eye` overrides the setting `analysis.eye`.
[[nodiscard]] Study loadStudy(const Path& directory, const Progress& progress = {}, std::optional<Eye> eye = {});

// Loads the images of `header.plan` that are not yet in `study.stimuli`. Treats missing ones like `loadStudyDesign`.
void addStimuli(Study& study, const SessionHeader& header, const Progress& progress = {});

// Returns `study` with the exclusion rules and trial corrections that are stored in its directory.
[[nodiscard]] Study reloadCorrections(Study study);

// Applies no exclusion rules or trial corrections.
[[nodiscard]] Session loadSession(const Study& study, const Path& path);

// Returns all channels of the samples of `session`, with its tracker corrections and its GazeCorrection applied.
[[nodiscard]] std::vector<TrackerSample> loadSamples(const Study& study, const Session& session);
// Like loadSamples, but returns the eye that the study's settings select.
[[nodiscard]] std::vector<GazeSample> loadGaze(const Study& study, const Session& session);

}  // namespace gazewright::inline core
