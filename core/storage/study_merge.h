#pragma once

#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/storage/subject_deletion.h"

namespace gazewright::inline core {

struct MergeSummary {
  std::size_t session_count = 0;            // Added, or replaced by a copy with more trials.
  std::size_t stimulus_count = 0;           // Added.
  std::size_t correction_count = 0;         // Added trial corrections, recalibrations and rules.
  std::size_t withdrawn_session_count = 0;  // Sessions of the other study that were skipped.
  SubjectDeletion deletion;                 // For the subjects who withdrew from the other study.
  std::vector<std::string> warnings;

  // Does not include `warnings`.
  [[nodiscard]] std::string formatSummary() const;
};

// Adds to `study` the sessions, corrections, rules, withdrawals and subject variables of `other`, and the stimuli that
// those sessions need. Takes the StudyWriteLock, applies all changes or none, and never changes `other`. Idempotent.
// Throws an Error that lists the conflicts, if there are any.
MergeSummary mergeStudies(const StudyLayout& study, const StudyLayout& other, const Progress& progress = {});

}  // namespace gazewright::inline core
