#include "app/controller/study_export.h"

#include <format>

#include "analysis/selection/dataset_export.h"
#include "core/base/csv_writer.h"
#include "core/base/text.h"
#include "core/storage/study_loader.h"

namespace gazewright::app {

ExportResult exportStudy(const Study& study, const analysis::Selection& selection, const ExportRequest& request,
                         const Progress& progress) {
  if (request.format == ExportRequest::Format::Dataset) {
    analysis::exportDataset(study, selection, request.output_directory, progress);
    return {};
  }
  auto [pseudonyms, warnings] =
      exportBids(study, selection.sessions, request.output_directory, request.bids_options, progress);
  return {std::move(pseudonyms), std::move(warnings)};
}

std::string exportStudyWithKeyFile(const Path& study_directory, const analysis::SelectionOptions& selection_options,
                                   const ExportRequest& request, const Progress& progress) {
  const Study study = loadStudy(study_directory, progress.makeSubrange(0, 0.2));
  const ExportResult result =
      exportStudy(study, analysis::selectViewings(study, selection_options), request, progress.makeSubrange(0.2, 1));
  std::string message = std::format("Exported to {}.", request.output_directory.string());
  if (!result.warnings.empty()) message += std::format(" Note: {}.", joinText(result.warnings, "; "));
  if (request.format == ExportRequest::Format::Dataset || request.bids_options.keep_ids) return message;
  // An existing key may belong to another study or selection.
  const auto is_available = [](const std::string& stem) { return !std::filesystem::exists(stem + ".csv"); };
  const Path key_path =
      findUnusedName((request.output_directory / "").parent_path().string() + " key", " ", is_available) + ".csv";
  writeAtomically(key_path, toCsv(result.pseudonyms));
  return std::format("{} The key to the pseudonyms is {}; keep it private.", message, key_path.string());
}

}  // namespace gazewright::app
