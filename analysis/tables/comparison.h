#pragma once

#include <span>
#include <string>

#include "analysis/tables/tables.h"

namespace gazewright::analysis {

// The schema of writeComparison(). It has no `write_rows`, because the rows depend on the chosen metrics.
extern const TableDefinition kComparisonTable;

// Writes each of `metric_names` per image, for each ordered pair of subjects and each subject against each model.
void writeComparison(const Analysis& analysis, std::span<const std::string> metric_names, TableSink& sink,
                     const Progress& progress = {});

}  // namespace gazewright::analysis
