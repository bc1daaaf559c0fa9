#pragma once

#include <vector>

#include "analysis/contrasts/contrast_spec.h"
#include "core/study/study_layout.h"

// contrasts.json: the contrasts that the user has chosen for the study's report.
namespace gazewright::analysis {

// Returns none if the file is absent. Throws Error if it is corrupt.
[[nodiscard]] std::vector<ContrastSpec> readSavedContrasts(const StudyLayout& study);

// Both take the StudyWriteLock, never migrate the study, and return the new list. A contrast is identified by its
// title, so saving replaces one that differs only in other options.
// Throws Error if a filter of `spec` names subjects, whose ids must not outlive their withdrawal.
std::vector<ContrastSpec> saveContrast(const Study& study, const ContrastSpec& spec);
// Throws Error if no saved contrast has the title of `spec`.
std::vector<ContrastSpec> removeContrast(const Study& study, const ContrastSpec& spec);

}  // namespace gazewright::analysis
