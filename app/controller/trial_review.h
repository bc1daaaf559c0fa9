#pragma once

#include <map>
#include <optional>
#include <span>
#include <utility>

#include "analysis/selection/selection.h"
#include "app/controller/qt_strings.h"
#include "core/storage/study_edits.h"

namespace gazewright::app {

// Returns DataLoss if `selection` has gaze samples, otherwise Fixations.
[[nodiscard]] QualityMeasure getDefaultQualityMeasure(const analysis::Selection& selection);
// Returns the subject, trial and image of `source`, followed by a line for each exclusion or correction.
[[nodiscard]] QString describeViewing(const analysis::ScanpathSource& source);

// Trials keyed by `Trial::repetition`, or by nullopt in a session without repetitions.
using TrialsByRepetition = std::map<std::optional<int>, TrialSet>;

// Returns the distinct trials of `sources`, and their count as text, such as "3 trials".
[[nodiscard]] std::pair<TrialsByRepetition, QString> collectTrials(std::span<const analysis::ScanpathSource> sources);

// Like the functions for a TrialSet, but other repetitions of `trials` are unchanged.
using core::correctTrials;
using core::revertTrials;
[[nodiscard]] StudyEdit correctTrials(const TrialsByRepetition& trials, TrialCorrection correction);
[[nodiscard]] StudyEdit revertTrials(const TrialsByRepetition& trials);

}  // namespace gazewright::app
