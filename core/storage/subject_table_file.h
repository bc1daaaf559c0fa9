#pragma once

#include "core/study/study_layout.h"
#include "core/study/subject_table.h"

// subjects.csv: the column `subject`, and one column per variable.
namespace gazewright::inline core {

// Returns an empty table if the file does not exist. Throws Error if a subject is listed twice.
[[nodiscard]] SubjectTable readSubjectTable(const StudyLayout& study);
// Reads a table of the same form from `path`, which must exist.
[[nodiscard]] SubjectTable readSubjectTableFile(const Path& path);
// Removes the file if `table` has neither rows nor variables. The caller holds the StudyWriteLock.
void writeSubjectTable(const StudyLayout& study, const SubjectTable& table);

}  // namespace gazewright::inline core
