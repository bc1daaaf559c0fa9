#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/storage/subjects.h"

namespace gazewright::inline core {

struct SubjectDeletion {
  std::size_t session_count = 0;
  std::vector<std::string> model_files;       // The names of the deleted files in models/.
  std::vector<std::string> same_id_subjects;  // The unique ids of the remaining subjects that have the same id.

  [[nodiscard]] std::string formatSummary() const;
};

// Returns the names of the files in models/ that may have been fitted to any subject. Weights do not record their
// training subjects, and the images of one subject determine the folds of the others.
[[nodiscard]] std::vector<std::string> listFittedModelFiles(const StudyLayout& study);

// Deletes the sessions, eye videos, corrections and variables of `subject`, the blank stimuli that no one else saw and
// all fitted weights, and records the withdrawal. Takes the StudyWriteLock, and applies all changes or none. Throws
// Error if `subject` is unknown, ambiguous or being recorded.
SubjectDeletion deleteSubjectData(const StudyLayout& study, const std::string& subject);

// Schedules in `staging` the removal of the files of `deleted_subjects`. A blank stimulus that is in `retained_images`,
// in trials.csv or in another subject's session is retained.
SubjectDeletion stageSubjectDeletion(const StudyLayout& study, const SubjectIndex& index,
                                     std::span<const Subject* const> deleted_subjects,
                                     std::set<std::string> retained_images, StagingDirectory& staging);

// Returns `table`, which describes the subjects in `index`, with each subject's row under the label that `new_labels`
// has for its key. Omits the row of a subject without an entry.
[[nodiscard]] SubjectTable relabelSubjectRows(const SubjectTable& table, const SubjectIndex& index,
                                              const std::map<std::string, std::string>& new_labels);

// Stages the files that describe the subjects of `study` after a deletion or merge.
void stageSubjectFiles(const StudyLayout& study, std::span<const Subject> subjects, const SubjectTable& table,
                       const Withdrawals& withdrawals, StagingDirectory& staging);

}  // namespace gazewright::inline core
