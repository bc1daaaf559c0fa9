#include "app/report/table_files.h"

#include "core/base/csv_writer.h"

namespace gazewright::app {
namespace {

struct TableFileSink final : TableSink {
  TableFile file;
  CsvWriter csv{[this](std::string_view block) { file.csv += block; }};

  void setHeader(const std::vector<Column>& header) override { csv.setHeader(file.columns = header); }
  void appendRow(std::span<const Cell> cells) override { csv.appendRow(cells); }
};

}  // namespace

TableFile computeTableFile(const analysis::TableDefinition& table, const analysis::Analysis& analysis,
                           const Progress& progress) {
  TableFileSink sink;
  table.write(analysis, sink, progress);
  sink.csv.flush();
  return std::move(sink.file);
}

// Sequential, because later tables reuse the cached scores of earlier ones; each table uses all cores.
void addMissingTables(TableFiles& files, const analysis::Analysis& analysis, const Progress& progress) {
  for (const analysis::TableDefinition* table : listTablesWithoutSamples()) {
    if (files.contains(table)) continue;
    files[table] = computeTableFile(
        *table, analysis, analysis::makeStepProgress(progress, files.size(), analysis::getAllTables().size()));
  }
}

}  // namespace gazewright::app
