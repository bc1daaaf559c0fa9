#pragma once

#include "analysis/selection/selection.h"
#include "core/base/progress.h"

namespace gazewright::analysis {

// Atomically writes the included scanpaths as a generic dataset to `output_directory`, which must be empty or absent.
// Does not modify the study.
void exportDataset(const Study& study, const Selection& selection, const Path& output_directory,
                   const Progress& progress = {});

}  // namespace gazewright::analysis
