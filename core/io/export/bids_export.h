#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/base/table.h"
#include "core/study/study.h"

namespace gazewright::inline core {

// The defaults omit all data that could identify a subject, or the time or location of a session.
struct BidsOptions {
  bool keep_ids = false;      // Use subject ids, which must be alphanumeric, instead of pseudonyms.
  bool include_text = false;  // Variables, messages and exclusion reasons, which may contain names, dates and paths.
  bool include_video = false;
  std::optional<Eye> recorded_eye;  // For sessions that do not specify their eye.
};

struct BidsExportResult {
  Table pseudonyms;  // Maps subject ids to BIDS labels. It is not part of the dataset.
  std::vector<std::string> warnings;
};

// Atomically writes `sessions` as a BIDS 1.11 dataset to `output_directory`, which must be empty or absent. Does not
// modify the study.
BidsExportResult exportBids(const Study& study, const std::vector<const Session*>& sessions,
                            const Path& output_directory, const BidsOptions& options, const Progress& progress = {});

}  // namespace gazewright::inline core
