#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/study/design_problem.h"
#include "core/study/settings.h"
#include "core/study/study_layout.h"

// The files that define a study: study.toml and trials.csv.
namespace gazewright::inline core {

[[nodiscard]] bool isStudy(const StudyLayout& study);
// Returns whether a new study can be created at `study.root`.
[[nodiscard]] bool isAbsentOrEmpty(const StudyLayout& study);
void requireAbsentOrEmpty(const StudyLayout& study);

[[nodiscard]] StudySettings readSettings(const StudyLayout& study);
[[nodiscard]] int readFormatVersion(const StudyLayout& study);
// Returns the path of study.toml, followed by the line of `problem.key` if the file has it.
[[nodiscard]] std::string formatSettingLocation(const StudyLayout& study, const DesignProblem& problem);
// Atomically sets `format_version` in study.toml to kFormatVersion. It is the last step of a migration.
void commitFormatVersion(const StudyLayout& study);
// Throws Error, without writing, if `settings` would fail to parse, or if `validateViewingDistance` rejects a distance
// that differs from the one in an existing study.toml.
void writeSettings(const StudyLayout& study, const StudySettings& settings);
// Returns an empty list if trials.csv does not exist.
[[nodiscard]] std::vector<Trial> readTrials(const StudyLayout& study);
// Replaces trials.csv, and records the highest trial number if `trials` drops it. The caller holds the StudyWriteLock.
void writeTrials(const StudyLayout& study, std::span<const Trial> trials);
// Returns a number above those of `unsaved_trials` and of every trial that `study` has ever listed or recorded.
[[nodiscard]] int findNextTrialNumber(const StudyLayout& study, std::span<const Trial> unsaved_trials = {});

// Only the column `trial` is required. Empty cells are accepted; `findDesignProblems` reports those that a run needs.
[[nodiscard]] std::vector<Trial> readTrialList(const Path& path, Task task = Task::ChangeDetection);
// For a custom task, it omits the built-in columns that no trial uses.
void writeTrialList(const Path& path, std::span<const Trial> trials, Task task = Task::ChangeDetection);

}  // namespace gazewright::inline core
