#pragma once

#include "analysis/selection/selection.h"
#include "core/io/export/bids_export.h"

namespace gazewright::app {

struct ExportRequest {
  enum class Format { Bids, Dataset };

  Path output_directory;
  Format format = Format::Bids;
  BidsOptions bids_options;
};

struct ExportResult {
  Table pseudonyms;                   // BIDS only: the key, which is not written to the output directory.
  std::vector<std::string> warnings;  // Data that was omitted or renamed.
};

ExportResult exportStudy(const Study& study, const analysis::Selection& selection, const ExportRequest& request,
                         const Progress& progress);

// Loads and exports the study in `study_directory`, and returns a status message. The pseudonym key, if any, is written
// next to `request.output_directory`, never inside it.
std::string exportStudyWithKeyFile(const Path& study_directory, const analysis::SelectionOptions& selection_options,
                                   const ExportRequest& request, const Progress& progress);

}  // namespace gazewright::app
