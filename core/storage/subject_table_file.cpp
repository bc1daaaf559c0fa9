#include "core/storage/subject_table_file.h"

#include <array>

#include "core/base/csv_reader.h"
#include "core/base/csv_writer.h"
#include "core/storage/variable_cells.h"

namespace gazewright::inline core {

SubjectTable readSubjectTable(const StudyLayout& study) {
  return std::filesystem::exists(study.getSubjectsPath()) ? readSubjectTableFile(study.getSubjectsPath())
                                                          : SubjectTable();
}

SubjectTable readSubjectTableFile(const Path& path) {
  CsvReader csv(path, {"subject"});
  const auto builtin_columns = csv.findColumns("subject");
  VariableCellReader variable_cells(csv, builtin_columns);
  SubjectTable table;
  while (csv.readRow()) {
    const std::string subject(csv.getRequiredText(builtin_columns[0]));
    if (const SubjectRow* existing = table.findRow(subject)) {
      throw Error(R"({}: subject "{}" is listed twice; an earlier row has "{}")", csv.formatLocation(), subject,
                  existing->subject);
    }
    table.setVariables(subject, {});
    variable_cells.readRow();
  }
  for (const std::string& name : variable_cells.getNames()) table.addVariable(name);
  for (std::size_t index = 0; index < table.getRows().size(); ++index)
    table.setVariables(table.getRows()[index].subject, variable_cells.getVariables(index));
  return table;
}

void writeSubjectTable(const StudyLayout& study, const SubjectTable& table) {
  if (table == SubjectTable()) {
    prefixErrors<std::exception>(study.getSubjectsPath(), [&] { std::filesystem::remove(study.getSubjectsPath()); });
    return;
  }
  CsvWriter csv;
  csv.setHeader(appendColumns({"subject"}, table.getVariableNames()));
  for (const SubjectRow& row : table.getRows()) {
    std::vector<Cell> cells{row.subject};
    for (const std::string& name : table.getVariableNames()) cells.emplace_back(row.variables.getValue(name));
    csv.appendRow(cells);
  }
  writeAtomically(study.getSubjectsPath(), csv.getText());
}

}  // namespace gazewright::inline core
