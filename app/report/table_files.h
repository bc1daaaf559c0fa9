#pragma once

#include <map>

#include "analysis/tables/tables.h"

namespace gazewright::app {

// Returns all tables but the gaze samples and the single trials' time courses, which are too large to hold in memory.
[[nodiscard]] inline auto listTablesWithoutSamples() {
  return analysis::getAllTables() | std::views::filter([](const auto* table) { return !table->is_time_series; });
}

struct TableFile {
  std::vector<Column> columns;
  std::string csv;
};
using TableFiles = std::map<const analysis::TableDefinition*, TableFile>;

// Rows are encoded as they arrive, because as cells they would need ten times the memory.
[[nodiscard]] TableFile computeTableFile(const analysis::TableDefinition& table, const analysis::Analysis& analysis,
                                         const Progress& progress);

// Computes each of listTablesWithoutSamples() that `files` lacks.
void addMissingTables(TableFiles& files, const analysis::Analysis& analysis, const Progress& progress = {});

}  // namespace gazewright::app
