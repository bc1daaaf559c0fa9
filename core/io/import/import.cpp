#include "core/io/import/import.h"

#include <QTemporaryDir>
#include <format>
#include <utility>

#include "core/io/import/import_sources.h"
#include "core/io/import/import_transaction.h"

namespace gazewright::inline core {

std::string ImportSummary::formatMessage() const {
  std::string text = std::format("Imported {} of {} on {}.", formatCount(new_scanpath_count, "scanpath"),
                                 formatCount(subject_count, "subject"), formatCount(image_count, "image"));
  if (existing_scanpath_count > 0)
    text += std::format(" The study had {} already.", formatCount(existing_scanpath_count, "scanpath"));
  if (corrected_session_count > 0)
    text += std::format(" Corrected the geometry of {}.", formatCount(corrected_session_count, "session"));
  if (unscaled_image_count > 0) {
    text += std::format(" The pixels per degree of {} are unknown, so Sp and the models cannot be computed there.",
                        formatCount(unscaled_image_count, "image"));
  }
  return text;
}

ImportSummary importIntoStudy(const Path& study_directory, std::span<const Path> paths, const ImportOptions& options,
                              const Progress& progress) {
  if (options.px_per_degree) validatePxPerDegree(*options.px_per_degree, "--px-per-degree");
  if (options.screen.distance_mm) validateViewingDistance(*options.screen.distance_mm, "--distance-mm");
  if (study_directory.empty() || paths.empty())
    throw Error("import requires a study directory and at least one input path");
  const ImportSources sources = findImportSources(study_directory, paths, options);
  const QTemporaryDir temporary_directory;
  if (!temporary_directory.isValid())
    throw Error("cannot create a temporary directory: {}", temporary_directory.errorString().toStdString());
  ImportTransaction transaction(study_directory);
  for (const std::string& warning : sources.warnings) transaction.addWarning(warning);

  const double fraction_per_source = 0.8 / static_cast<double>(sources.native_bids_datasets.size() +
                                                               sources.datasets.size() + sources.recordings.size());
  double completed_fraction = 0;
  const auto take_progress_range = [&](std::size_t source_count) {
    const double start_fraction =
        std::exchange(completed_fraction, completed_fraction + fraction_per_source * static_cast<double>(source_count));
    return progress.makeSubrange(start_fraction, completed_fraction);
  };
  for (const Path& directory : sources.native_bids_datasets)
    importNativeBids(transaction, directory, take_progress_range(1));
  importRecordings(transaction, sources.recordings, options, temporary_directory.path().toStdString(),
                   take_progress_range(sources.recordings.size()));
  for (const Path& directory : sources.datasets) importDataset(transaction, directory, options, take_progress_range(1));
  return transaction.commit(progress.makeSubrange(0.8, 1));
}

}  // namespace gazewright::inline core
