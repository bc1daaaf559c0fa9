#pragma once

#include <optional>
#include <span>

#include "core/io/bids_layout.h"
#include "core/study/study.h"

namespace gazewright::inline core {

struct BidsSession {
  const SessionRecord& record;  // Anonymized.
  std::span<const Viewing> viewings;
  std::span<const TrackerSample> samples;
  std::optional<Eye> unlabelled_eye;  // The recorded eye, if known, for samples whose only channel is Eye::Mean.
  const AnalysisSettings& analysis;
};

// Writes the files in the session's `beh` directory: one recording for each channel or, if there are no samples, a
// fixation table.
void writeBidsSession(const BidsLayout& layout, const BidsSession& session);

}  // namespace gazewright::inline core
