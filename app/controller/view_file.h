#pragma once

#include "analysis/evaluation/analysis.h"

// view.json: the selection, split, time course and models last chosen in the window. No command reads it. It identifies
// subjects by their keys, so it contains no id.
namespace gazewright::app {

[[nodiscard]] analysis::AnalysisOptions makeDefaultOptions(const Study& study);

// Returns the stored options, without the subjects, screens and models that `study` no longer has, or the defaults if
// the file is absent. Throws Error if it is corrupt.
[[nodiscard]] analysis::AnalysisOptions readViewFile(const Study& study);

// Stores the options that differ between `previous` and `options`, which retains those of another window. Takes the
// StudyWriteLock, but never migrates the study.
void updateViewFile(const Study& study, const analysis::AnalysisOptions& previous,
                    const analysis::AnalysisOptions& options);

}  // namespace gazewright::app
