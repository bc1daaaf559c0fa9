// Reader for EyeLink Data Viewer fixation reports with any selection of columns.

#include "core/io/readers/subject_heuristics.h"
#include "core/io/readers/table_columns.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

VendorTable openReportTable(const Path& path, const Progress& progress = {}) {
  return {path, {{"currentfixx", "currentfixstart", "currentfixduration", "currentfixindex"}}, progress};
}

void readDataViewerReport(const Path& path, RecordingBuilder& builder) {
  VendorTable table = openReportTable(path, builder.getProgress());
  TableColumns columns(table, builder);
  // The labels of the session and trial also remain variables, so they are reported without being assigned.
  const auto subject_column = columns.resolve(
      ColumnRole::Subject, table.findColumnByStem({"recordingsessionlabel", "datafile", "sessionname"}));
  const auto trial_column = columns.resolve(ColumnRole::Trial, table.findColumnByStem({"trialindex", "triallabel"}));
  const auto start_column = columns.assign(ColumnRole::Time, table.findColumnByStem({"currentfixstart"}));
  const auto end_column = columns.assign(ColumnRole::End, table.findColumnByStem({"currentfixend"}));
  const auto duration_column = columns.assign(ColumnRole::Duration, table.findColumnByStem({"currentfixduration"}));
  const auto x_column = columns.assign(ColumnRole::X, table.findColumnByStem({"currentfixx"}));
  const auto y_column = columns.assign(ColumnRole::Y, table.findColumnByStem({"currentfixy"}));
  const auto pupil_column = columns.assign(ColumnRole::Pupil, table.findColumnByStem({"currentfixpupil"}));
  const auto fixation_index_column = columns.assign("index", table.findColumnByStem({"currentfixindex"}));
  const auto eye_column = columns.resolve(ColumnRole::EyeLabel, table.findColumnByStem({"eyeused"}));
  columns.excludeFromVariables({"currentfix", "previous", "next", "lastbutton"});
  columns.disableSubjectVariables();
  if (!x_column || !y_column)
    builder.rejectFile("CURRENT_FIX_X or CURRENT_FIX_Y is missing; export the report again with both");
  if (!trial_column)
    builder.addWarning("TRIAL_INDEX is missing; starting a new trial wherever the fixation time or index decreases");
  builder.getRecording().pupil_unit = PupilUnit::EyeLink;
  SubjectHeuristics subject_heuristics(table, builder, subject_column);
  std::optional<double> previous_sort_key;
  std::string inferred_trial_id;
  while (table.readRow()) {
    builder.selectRecording(table.getText(subject_column));
    const auto sort_key = table.getNumber(fixation_index_column ? fixation_index_column : start_column);
    if (builder.getRecording().trials.empty() || (sort_key && sort_key < previous_sort_key)) {
      inferred_trial_id = std::to_string(builder.getRecording().trials.size() + 1);
    }
    previous_sort_key = sort_key;
    const std::string_view trial_id = trial_column ? table.getText(trial_column) : inferred_trial_id;
    const auto onset_ms = table.getNumber(start_column);
    subject_heuristics.addRow(trial_id, {}, onset_ms);
    columns.selectTrial(trial_id, {}, 0);  // Times are relative to the trial start.
    auto duration_ms = table.getNumber(duration_column);
    if (!duration_ms && onset_ms && table.getNumber(end_column)) duration_ms = *table.getNumber(end_column) - *onset_ms;
    builder.addFixation({parseEyeLabel(table.getText(eye_column)), onset_ms.value_or(0), duration_ms,
                         readPoint(table, x_column, y_column), table.getNumber(pupil_column)},
                        onset_ms || (start_column && !readPoint(table, x_column, y_column)));
  }
  columns.finish();
  subject_heuristics.finish();
  builder.reportTruncation(table.getTruncationLine());
}

}  // namespace

extern constexpr RecordingFormat kDataViewerReport{
    "eyelink-data-viewer", [](const Path& path) { return openReportTable(path).hasHeader(); }, readDataViewerReport};

}  // namespace gazewright::inline core
