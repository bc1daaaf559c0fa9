#include "core/storage/correction_files.h"

#include <algorithm>

#include "core/base/csv_reader.h"
#include "core/base/csv_writer.h"
#include "core/storage/gaze_correction.h"

namespace gazewright::inline core {
namespace {

// `parse_row` converts the reader's current row to an Entry.
template <typename Entry>
std::vector<Entry> readEntries(const Path& path, std::initializer_list<std::string_view> columns, auto parse_row) {
  std::vector<Entry> entries;
  if (!std::filesystem::exists(path)) return entries;
  for (CsvReader csv(path, columns); csv.readRow();) {
    entries.push_back(parse_row(csv));
    prefixErrors(csv.formatLocation(), [&] { entries.back().validate(); });
  }
  return entries;
}

void writeOrRemoveTable(const Path& path, const Table& table) {
  if (table.rows.empty()) {
    std::filesystem::remove(path);
  } else {
    writeAtomically(path, toCsv(table));
  }
}

}  // namespace

std::vector<TrialCorrection> readTrialCorrections(const StudyLayout& study, const std::string& session_uuid) {
  const auto parse_row = [](const CsvReader& csv) {
    const CsvReader::Column repetition = csv.findColumn("repetition");
    return TrialCorrection{
        csv.getRequiredInteger(csv.findColumn("trial")),
        kCorrectionActions.parse(csv.getNamedText("action"), csv.formatLocation() + ": the action"),
        csv.getNamedText("reason"),
        {csv.getNumber(csv.findColumn("dx_px")).value_or(0), csv.getNumber(csv.findColumn("dy_px")).value_or(0)},
        csv.getText(repetition).empty() ? std::nullopt : std::optional(csv.getRequiredInteger(repetition))};
  };
  return readEntries<TrialCorrection>(getCorrectionPath(study, session_uuid, ".csv"), {"trial", "action", "reason"},
                                      parse_row);
}

void writeTrialCorrections(const StudyLayout& study, const std::string& session_uuid,
                           const std::vector<TrialCorrection>& corrections) {
  const bool has_repetitions =
      std::ranges::any_of(corrections, [](const TrialCorrection& entry) { return entry.repetition.has_value(); });
  Table table = has_repetitions ? Table({"trial", "action", "dx_px", "dy_px", "reason", "repetition"})
                                : Table({"trial", "action", "dx_px", "dy_px", "reason"});
  for (const TrialCorrection& entry : corrections) {
    entry.validate();
    const bool is_shift = entry.action == TrialCorrection::Action::Shift;
    std::vector<Cell> row{entry.trial_number, kCorrectionActions[entry.action], is_shift ? entry.shift_px.x : Cell(),
                          is_shift ? entry.shift_px.y : Cell(), entry.reason};
    if (has_repetitions) row.emplace_back(entry.repetition);
    table.appendRow(row);
  }
  writeOrRemoveTable(getCorrectionPath(study, session_uuid, ".csv"), table);
}

Path getRulesPath(const StudyLayout& study) { return study.getCorrectionsDirectory() / "rules.csv"; }

std::vector<ExclusionRule> readExclusionRules(const StudyLayout& study) {
  return readEntries<ExclusionRule>(getRulesPath(study), {"measure", "limit", "reason"}, [](const CsvReader& csv) {
    return ExclusionRule{kQualityMeasures.parse(csv.getNamedText("measure"), csv.formatLocation() + ": the measure"),
                         csv.getRequiredNumber(csv.findColumn("limit")), csv.getNamedText("reason")};
  });
}

void writeExclusionRules(const StudyLayout& study, const std::vector<ExclusionRule>& rules) {
  Table table({"measure", "limit", "reason"});
  for (const ExclusionRule& rule : rules) {
    rule.validate();
    table.addRow({kQualityMeasures[rule.measure], rule.limit, rule.reason});
  }
  writeOrRemoveTable(getRulesPath(study), table);
}

}  // namespace gazewright::inline core
