// Reader for OGAMA's fixation and raw data tables. Times are in milliseconds, and positions in screen pixels.

#include "core/io/readers/byte_reader.h"
#include "core/io/readers/table_columns.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

VendorTable openOgamaTable(const Path& path, const Progress& progress = {}) {
  return {path,
          {{"subjectname"},
           {"trialsequence", "trialid"},
           {"starttime", "time"},
           {"posx", "gazeposx"},
           {"posy", "gazeposy"}},
          progress};
}

void readOgama(const Path& path, RecordingBuilder& builder) {
  requireMaxFileSize(path, 10);
  VendorTable table = openOgamaTable(path, builder.getProgress());
  if (table.getPreambleValue("table").contains("MouseFixations")) {
    builder.rejectFile("the table is MouseFixations, expected GazeFixations or raw data");
  }
  TableColumns columns(table, builder);
  const auto assign_column = [&](ColumnRole role, VendorTable::Names stems) {
    return columns.assign(role, table.findColumnByStem(stems));
  };
  const auto subject_column = assign_column(ColumnRole::Subject, {"subjectname"});
  const auto trial_column = assign_column(ColumnRole::Trial, {"trialid", "trialsequence"});  // TrialID is the slide.
  const auto image_column = assign_column(ColumnRole::Image, {"trialimage"});
  const auto time_column = assign_column(ColumnRole::Time, {"starttime", "time"});
  const auto duration_column = assign_column(ColumnRole::Duration, {"length"});
  const auto x_column = assign_column(ColumnRole::X, {"gazeposx", "posx"});
  const auto y_column = assign_column(ColumnRole::Y, {"gazeposy", "posy"});
  const auto pupil_column = assign_column(ColumnRole::Pupil, {"pupildiax"});
  const auto sequence_column = table.findColumnByStem({"trialsequence", "trialid"});
  const bool has_fixations = table.findColumnByStem({"starttime"}).has_value();
  columns.excludeFromVariables({"id", "countintrial", "pupildia", "mousepos", "eventid", "aoi"});
  builder.getRecording().pupil_unit = builder.getOptions().mapping.pupil_unit.value_or(PupilUnit::Arbitrary);

  std::string subject;
  std::string sequence;
  while (table.readRow()) {
    if (table.getText(0).starts_with('#')) continue;
    const double time_ms = table.getRequiredNumber(time_column);
    // StartTime counts from the start of the trial.
    const double trial_start_ms = has_fixations ? 0 : time_ms;
    if (table.getText(subject_column) != subject || table.getText(sequence_column) != sequence) {
      builder.selectRecording(subject = table.getText(subject_column));
      sequence = table.getText(sequence_column);
      builder.selectTrial({}, {}, trial_start_ms);  // Ends the previous trial, which may have the same TrialID.
    }
    columns.selectTrial(table.getText(trial_column), table.getText(image_column), trial_start_ms);
    std::optional<Point> position = readPoint(table, x_column, y_column);
    if (position == Point()) position.reset();
    if (has_fixations) {
      builder.addFixation({Eye::Mean, time_ms, table.getNumber(duration_column), position});
    } else {
      builder.addSample({time_ms, {{{position, table.getNumber(pupil_column)}}}});
    }
  }
  columns.finish();
  builder.reportTruncation(table.getTruncationLine());
}

}  // namespace

extern constexpr RecordingFormat kOgama{"ogama", [](const Path& path) { return openOgamaTable(path).hasHeader(); },
                                        readOgama};

}  // namespace gazewright::inline core
