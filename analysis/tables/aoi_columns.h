#pragma once

#include <span>

#include "analysis/aoi/aoi_measures.h"
#include "core/base/table.h"

namespace gazewright::analysis {

// A numeric column of the table `aois`.
struct AoiMeasureColumn {
  Column column;
  Cell (*get_cell)(const AoiMeasures&);
  bool is_binary = false;
};

// Return the columns that precede those that identify the trial, and those that follow them.
[[nodiscard]] std::span<const AoiMeasureColumn> getGeneralAoiColumns();
[[nodiscard]] std::span<const AoiMeasureColumn> getReadingAoiColumns();

}  // namespace gazewright::analysis
