#pragma once

#include <gmock/gmock.h>

#include <format>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "analysis/tables/table_format.h"
#include "analysis/tables/tables.h"
#include "core/base/csv_writer.h"
#include "tests/analysis/tables/filter_rows.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_study.h"

namespace gazewright::analysis {

using Conditions = std::vector<std::pair<std::string, Cell>>;

// Returns `column` of the only row that matches all `conditions`.
inline Cell findCell(Table table, const Conditions& conditions, std::string_view column) {
  for (const auto& [name, value] : conditions) table = filterRows(table, name, value);
  if (table.rows.size() != 1) throw Error("matching row count is {}, expected 1", table.rows.size());
  return table.getCell(table.rows[0], column);
}

// Expects the numbers `expected_by_column` in the only row that matches all `conditions`.
inline void expectNumbers(const Table& table, const Conditions& conditions,
                          const std::map<std::string, double>& expected_by_column, double tolerance = 1e-9) {
  for (const auto& [column, expected] : expected_by_column)
    EXPECT_NEAR(getCellNumber(findCell(table, conditions, column)).value(), expected, tolerance) << column;
}

// Applies `edit` to a copy of the viewings of `session`, and stores the result.
void editViewings(Session& session, const auto& edit) {
  auto viewings = std::ranges::to<std::vector>(session.viewings);
  edit(viewings);
  session.viewings = viewings;
}

class TablesTest : public testing::Test {
 protected:
  [[nodiscard]] Analysis makeAnalysis(const SelectionOptions& selection = {},
                                      std::shared_ptr<Cache> cache = std::make_shared<Cache>()) const {
    return {std::make_shared<const Study>(study),
            {selection, {BuiltinModel::Centre, BuiltinModel::Random}},
            {},
            std::move(cache)};
  }

  static std::string formatAllTablesAsCsv(const Analysis& analysis) {
    std::string text;
    for (const TableDefinition* table : getAllTables()) text += toCsv(table->compute(analysis));
    return text;
  }

  [[nodiscard]] Session& getSession(std::string_view subject) {
    return *std::ranges::find(study.sessions, subject,
                              [](const Session& session) { return session.record.header.subject; });
  }

  // Turns each imported display into the first screen of a change detection trial.
  void convertToNativeRecordings() {
    for (Session& session : study.sessions) {
      session.record.header.source = {SourceKind::Virtual};
      session.record.header.stored_screens.clear();
      for (TrialRecord& trial : session.record.trials) trial.presentations[0].screen = kMemorizeScreen;
    }
  }

  // Returns the model with the scanpath `rows` on each image. A row has the columns of `header`, without the image.
  [[nodiscard]] ModelId writeTableModel(const std::string& name, const std::string& header,
                                        const std::vector<std::string>& rows) const {
    std::string csv = "image," + header + '\n';
    for (const std::string& image : std::views::keys(study.stimuli)) {
      for (const std::string& row : rows) csv += std::format("{},{}\n", image, row);
    }
    return ModelId::fromPath(temporary_directory.writeFile(name + ".csv", csv));
  }

  [[nodiscard]] Analysis analyseModels(std::vector<ModelId> models, const SelectionOptions& selection = {},
                                       std::shared_ptr<Cache> cache = std::make_shared<Cache>()) const {
    return {std::make_shared<const Study>(study), {selection, std::move(models)}, {}, std::move(cache)};
  }

  TemporaryDirectory temporary_directory;
  Study study = loadStudy(writeSyntheticStudy(temporary_directory.getPath()));
};

}  // namespace gazewright::analysis
