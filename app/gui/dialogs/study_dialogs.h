#pragma once

#include <QWidget>

#include "app/controller/jobs.h"
#include "app/controller/study_creation.h"
#include "app/controller/study_export.h"
#include "core/io/import/import.h"

namespace gazewright::app {

struct ImportRequest {
  Path study_directory;
  std::vector<Path> paths;
  ImportOptions options;
};

// The modal dialogs of the Study menu, each in its own source file. They return nullopt or false if the user cancels.
[[nodiscard]] std::optional<NewStudyRequest> promptForNewStudy(QWidget* parent);
// Edits `request` and previews the result. It can be accepted once the preview reports no errors.
[[nodiscard]] std::optional<ImportRequest> promptForImport(QWidget* parent, Jobs& jobs, ImportRequest request);
[[nodiscard]] bool promptForExport(QWidget* parent, ExportRequest& request,
                                   analysis::SelectionOptions& selection_options);
// Returns the directory of another copy of `study`.
[[nodiscard]] std::optional<Path> promptForMergeSource(QWidget* parent, const StudyLayout& study);

}  // namespace gazewright::app
