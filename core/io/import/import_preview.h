#pragma once

#include <QImage>

#include "core/gaze/gaze_sample.h"
#include "core/io/import/import.h"
#include "core/io/readers/generic_table.h"

namespace gazewright::inline core {

// The result of an import dry run.
struct ImportPreview {
  Table files;                      // One row per source: name, format and content summary.
  std::vector<std::string> errors;  // Errors that block the import.
  std::vector<std::string> warnings;
  bool has_datasets = false;
  bool has_recordings = false;
  // The remaining members describe the first recording.
  PartialScreenGeometry screen;  // As specified in the file.
  std::vector<std::string> messages;
  std::vector<ColumnAssignment> mapping;  // As used, for vendor tables too.
  std::vector<std::string> unused_columns;
  std::optional<TablePreview> table;  // Set for a generic table.
  std::size_t trial_count = 0;
  std::string trial_caption;
  QImage trial_screen;  // Null if no trial is available. The members below are in its pixels.
  std::vector<Aoi> aois;
  std::vector<GazeSample> gaze;  // Downsampled.
  std::vector<Point> vendor_fixations;
};

// `study_directory` need not exist. Invalid input is reported in ImportPreview::errors and does not throw.
[[nodiscard]] ImportPreview previewImport(const Path& study_directory, std::span<const Path> paths,
                                          const ImportOptions& options, std::size_t trial_index,
                                          const Progress& progress = {});

}  // namespace gazewright::inline core
