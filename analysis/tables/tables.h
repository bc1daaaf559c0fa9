#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/evaluation/behaviour.h"
#include "analysis/evaluation/conspicuity_scores.h"
#include "analysis/evaluation/leaderboard.h"
#include "analysis/evaluation/saccades.h"
#include "core/base/table.h"

namespace gazewright::analysis {

void writeRows(const Leaderboard& leaderboard, TableSink& sink);
void writeRows(const Histograms& histograms, TableSink& sink);
void writeRows(const FixationsByTrial& fixations, TableSink& sink);
void writeRows(const DetectionResults& results, TableSink& sink);
void writeRows(const MainSequence& main_sequence, TableSink& sink);
void writeRows(const DPrimeScatter& scatter, TableSink& sink);

// What the rows of a table belong to, and so which of the user's variables are appended as columns.
enum class RowScope { Summary, Subject, Trial };

// A table of the window, `export` and `report`, identified by its address. docs/tables.md repeats its schema.
struct TableDefinition {
  std::string_view name;
  std::string_view summary;
  std::string_view description;
  std::vector<Column> columns;  // The built-in ones. write() appends those of the variables.
  void (*write_rows)(const Analysis& analysis, TableSink& sink, const Progress& progress) = nullptr;
  RowScope row_scope = RowScope::Summary;
  // Selects the rows that the report displays. Null selects all.
  bool (*is_summary_row)(std::span<const Cell> row) = nullptr;
  bool is_time_series = false;  // It has a row per sample or bin of each trial, so it is too large to hold in memory.
  // Returns messages on the data that the table leaves out. May be null.
  std::vector<std::string> (*list_warnings)(const Analysis& analysis) = nullptr;
  // Replaces `write_rows` for a table whose cells are computed together. It also writes the header.
  void (*write_split)(const Analysis& analysis, TableSink& sink, const Progress& progress) = nullptr;

  // Returns the element of `row` in the column `column_name`, which must exist.
  [[nodiscard]] const Cell& getCell(std::span<const Cell> row, std::string_view column_name) const {
    return row[std::ranges::find(columns, column_name, &Column::name) - columns.begin()];
  }
  // Writes the header and the rows, for each cell if `analysis` is split.
  void write(const Analysis& analysis, TableSink& sink, const Progress& progress = {}) const;
  // Like write(), but treats all cells as one. Requires `write_rows`.
  void writeUnsplit(const Analysis& analysis, TableSink& sink, const Progress& progress = {}) const;
  [[nodiscard]] Table compute(const Analysis& analysis, const Progress& progress = {}) const;
  // Returns the table of an already computed `result`, which must be this table's.
  [[nodiscard]] Table makeTable(const auto& result) const {
    Table table(columns);
    writeRows(result, table);
    return table;
  }
};

// score_tables.cpp and comparison.cpp
extern const TableDefinition kLeaderboardTable, kModelDifferenceTable, kScoreTable, kMpdTable, kSpTable,
    kSimilarityTable;
// transition_tables.cpp
extern const TableDefinition kTransitionTable, kPooledTransitionTable, kTransitionTestTable, kEntropyTable,
    kStationaryTable, kPathTable;
// aoi_tables.cpp
extern const TableDefinition kAoiTable, kAoiSummaryTable, kVisitTable;
// behaviour_tables.cpp
extern const TableDefinition kSaccadeTable, kDurationTable, kFixationsByTrialTable, kDetectionTable;
// saccade_tables.cpp
extern const TableDefinition kSaccadeEventTable, kMainSequenceTable;
// time_course_tables.cpp
extern const TableDefinition kLookTable, kLookSummaryTable, kPupilTable, kPupilSummaryTable, kPupilTrialTable;
// gaze_tables.cpp
extern const TableDefinition kFixationTable, kSampleTable;
// trial_tables.cpp
extern const TableDefinition kTrialTable, kScreenTable, kMessageTable, kVariableTable;
extern const TableDefinition kImageOnsetTable, kTimingTable;
// quality_tables.cpp
extern const TableDefinition kQualityTable, kValidationTable, kExclusionTable;
// conspicuity_tables.cpp
extern const TableDefinition kConspicuityTable, kConspicuitySummaryTable, kCombinationWeightTable;

[[nodiscard]] std::span<const TableDefinition* const> getAllTables();
[[nodiscard]] std::vector<std::string_view> getTableNames();
// Throws an Error that starts with `field_name` and lists the tables if `name` is unknown.
[[nodiscard]] const TableDefinition& findTable(std::string_view name, std::string_view field_name = "the table");

// Returns the rows of `kAoiSummaryTable` for `image`, without the columns `image` and `simulated`. The first column is
// the AOI's name.
[[nodiscard]] Table summariseAois(const CodedImage& image);

}  // namespace gazewright::analysis
