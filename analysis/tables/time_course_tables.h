#pragma once

#include "analysis/evaluation/looks.h"
#include "core/base/table.h"

namespace gazewright::analysis {

// Return `kLookSummaryTable` and `kPupilSummaryTable` for results that were computed from `analysis`, with the columns
// of its split variables.
[[nodiscard]] Table makeLookSummaryTable(const Analysis& analysis, const LookSummaries& looks);
[[nodiscard]] Table makePupilSummaryTable(const Analysis& analysis, const TimeCourseSummary& pupil);

}  // namespace gazewright::analysis
