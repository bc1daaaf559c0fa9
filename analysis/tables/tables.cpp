#include "analysis/tables/tables.h"

#include <functional>

#include "analysis/tables/split_tables.h"
#include "analysis/tables/variable_columns.h"

namespace gazewright::analysis {

void TableDefinition::write(const Analysis& analysis, TableSink& sink, const Progress& progress) const {
  if (write_split) return write_split(analysis, sink, progress);
  writeForEachCell(analysis, sink, progress, std::bind_front(&TableDefinition::writeUnsplit, this));
}

void TableDefinition::writeUnsplit(const Analysis& analysis, TableSink& sink, const Progress& progress) const {
  std::vector<Column> header = columns;
  header.append_range(VariableColumns(analysis.getStudy(), *this).getColumns());
  sink.setHeader(header);
  write_rows(analysis, sink, progress);
}

Table TableDefinition::compute(const Analysis& analysis, const Progress& progress) const {
  Table table;
  write(analysis, table, progress);
  return table;
}

std::span<const TableDefinition* const> getAllTables() {
  static constexpr std::array kTables{&kLeaderboardTable,
                                      &kModelDifferenceTable,
                                      &kScoreTable,
                                      &kMpdTable,
                                      &kSpTable,
                                      &kSimilarityTable,
                                      &kTransitionTable,
                                      &kPooledTransitionTable,
                                      &kTransitionTestTable,
                                      &kEntropyTable,
                                      &kStationaryTable,
                                      &kPathTable,
                                      &kAoiTable,
                                      &kAoiSummaryTable,
                                      &kVisitTable,
                                      &kLookTable,
                                      &kLookSummaryTable,
                                      &kPupilTable,
                                      &kPupilSummaryTable,
                                      &kPupilTrialTable,
                                      &kSaccadeEventTable,
                                      &kMainSequenceTable,
                                      &kSaccadeTable,
                                      &kDurationTable,
                                      &kFixationsByTrialTable,
                                      &kDetectionTable,
                                      &kFixationTable,
                                      &kSampleTable,
                                      &kTrialTable,
                                      &kScreenTable,
                                      &kImageOnsetTable,
                                      &kTimingTable,
                                      &kMessageTable,
                                      &kVariableTable,
                                      &kQualityTable,
                                      &kValidationTable,
                                      &kExclusionTable,
                                      &kConspicuityTable,
                                      &kConspicuitySummaryTable,
                                      &kCombinationWeightTable};
  return kTables;
}

std::vector<std::string_view> getTableNames() {
  return getAllTables() | std::views::transform(&TableDefinition::name) | std::ranges::to<std::vector>();
}

const TableDefinition& findTable(std::string_view name, std::string_view field_name) {
  return *getAllTables()[findNameIndex(getTableNames(), name, field_name)];
}

}  // namespace gazewright::analysis
