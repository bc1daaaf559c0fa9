// Reader for Tobii Pro Lab data exports.

#include <format>

#include "core/base/descriptive_statistics.h"
#include "core/io/readers/aoi_hit_reader.h"
#include "core/io/readers/tobii_columns.h"

namespace gazewright::inline core {
namespace {

VendorTable openProLabTable(const Path& path, const Progress& progress = {}) {
  return {path,
          {{"recordingtimestamp", "computertimestamp", "eyetrackertimestamp"},
           {"gazepointx", "gazepointleftx", "gazepointrightx", "fixationpointx"}},
          progress};
}

struct RowColumns {
  explicit RowColumns(const VendorTable& table)
      : time(table.findColumnByStem({"recordingtimestamp", "computertimestamp", "eyetrackertimestamp"})),
        sensor(table.findColumnByStem({"sensor"})),
        event(table.findColumnByStem({"event"})) {}

  // Events, the mouse and other sensors have separate rows.
  [[nodiscard]] bool isEyeTrackerRow(const VendorTable& table) const {
    return sensor ? table.hasText(sensor, "eye tracker") : table.getText(event).empty();
  }

  CsvReader::Column time;
  CsvReader::Column sensor;
  CsvReader::Column event;
};

// If the header has no unit, infers it from the median sample interval: rates of 30 to 1200 Hz give intervals of at
// most 34 ms and at least 833 microseconds.
std::optional<TimeUnit> detectTimeUnit(const Path& path) {
  VendorTable table = openProLabTable(path);
  const RowColumns row_columns(table);
  if (table.getUnit(row_columns.time) == "ms") return TimeUnit::Milliseconds;
  if (table.getUnit(row_columns.time) == "us") return TimeUnit::Microseconds;
  std::vector<double> intervals;
  std::optional<double> previous_time;
  while (intervals.size() < 200 && table.readRow()) {
    const auto time = row_columns.isEyeTrackerRow(table) ? table.getNumber(row_columns.time) : std::nullopt;
    if (time && previous_time && *time > *previous_time) intervals.push_back(*time - *previous_time);
    if (time) previous_time = time;
  }
  if (intervals.empty()) return std::nullopt;
  return computeMedian(intervals) < 400 ? TimeUnit::Milliseconds : TimeUnit::Microseconds;
}

// Returns the column of `stem` that is in screen pixels.
CsvReader::Column findPixelColumn(const VendorTable& table, const std::string& stem) {
  return table.findColumnByStem({stem}, {"", "dacspx", "px"});
}

std::array<TobiiEyeColumns, 3> assignProLabEyes(const VendorTable& table, TableColumns& columns) {
  std::array<TobiiEyeColumns, 3> eyes;
  for (const Eye eye : {Eye::Mean, Eye::Left, Eye::Right}) {
    const std::string side(eye == Eye::Mean ? "" : kEyes[eye]);
    const TobiiEyeColumns& found = eyes[static_cast<std::size_t>(eye)] = {
        eye, findPixelColumn(table, "gazepoint" + side + "x"), findPixelColumn(table, "gazepoint" + side + "y"),
        table.findColumnByStem({"pupildiameter" + side}), table.findColumnByStem({"validity" + side})};
    columns.assignEye(eye, found.x, found.y, found.pupil, found.validity);
  }
  return eyes;
}

// Each row repeats the recording's accuracy.
void readProLabValidation(const VendorTable& table, CsvReader::Column column, double time_ms,
                          RecordingBuilder& builder) {
  if (!builder.getRecording().validations.empty()) return;
  if (const auto error_deg = table.getNumber(column)) builder.addValidation({time_ms, Eye::Mean, *error_deg});
}

void readTobiiProLab(const Path& path, RecordingBuilder& builder) {
  VendorTable table = openProLabTable(path, builder.getProgress());
  if (!table.hasHeader()) return;
  const RowColumns row_columns(table);
  const auto unit =
      builder.getOptions().mapping.time_unit ? builder.getOptions().mapping.time_unit : detectTimeUnit(path);
  if (!unit) builder.getFile().missing_parameters.push_back({"the time unit is unknown", "--map time_unit=ms (or us)"});
  if (table.findColumnByStem({"gazepoint3dx", "gyrox", "recordingmedianame", "pupilpositionleftx"}))
    builder.rejectFile(kSceneCameraRejectionReason);

  TableColumns columns(table, builder);
  const auto assign = [&](auto key, VendorTable::Names stems) {
    return columns.assign(key, table.findColumnByStem(stems));
  };
  columns.assign(ColumnRole::Time, row_columns.time);
  if (unit) builder.reportMapping("time_unit", kTimeUnits[*unit]);
  const std::array eye_columns = assignProLabEyes(table, columns);
  const bool has_samples = eye_columns[0].x || eye_columns[1].x || eye_columns[2].x;
  const auto subject_column = assign(ColumnRole::Subject, {"participantname"});
  const auto sitting_column = assign(ColumnRole::Sitting, {"recordingname"});
  const auto width_column = assign("width_px", {"recordingresolutionwidth"});
  const auto height_column = assign("height_px", {"recordingresolutionheight"});
  columns.assign("sensor", row_columns.sensor);
  columns.assign("event", row_columns.event);
  const auto event_value_column = assign("event_value", {"eventvalue"});
  const auto stimulus_column = assign("stimulus", {"presentedstimulusname"});
  const auto media_name_column = assign(ColumnRole::Image, {"presentedmedianame"});
  const auto movement_type_column = assign("event_type", {"eyemovementtype"});
  const auto id_column = assign("fixation_id", {"eyemovementtypeindex"});
  const auto duration_column = assign("fixation_duration", {"gazeeventduration", "eyemovementeventduration"});
  const auto x_column = columns.assign("fixation_x", findPixelColumn(table, "fixationpointx"));
  const auto y_column = columns.assign("fixation_y", findPixelColumn(table, "fixationpointy"));
  const auto accuracy_column =
      columns.assign("accuracy_deg", table.findColumnByStem({"averagevalidationaccuracy"}, {"degrees"}));
  const std::array media_columns{
      assign("image_left", {"presentedmediapositionx"}), assign("image_top", {"presentedmediapositiony"}),
      assign("image_width", {"presentedmediawidth"}), assign("image_height", {"presentedmediaheight"})};
  AoiHitReader aoi_hits(table, columns, builder);
  excludeTobiiMetadata(columns);
  if (!has_samples && !x_column)
    builder.rejectFile("no column has gaze in screen pixels; export again with Gaze point X and Y");
  builder.getRecording().pupil_unit = PupilUnit::Millimetres;

  std::size_t non_fixation_count = 0;  // The fixation id if the index column was not exported.
  while (table.readRow()) {
    const auto time = table.getNumber(row_columns.time);
    if (!time) continue;
    TrackerSample sample{toMilliseconds(*time, unit.value_or(TimeUnit::Milliseconds))};
    builder.selectRecording(table.getText(subject_column), table.getText(sitting_column));
    builder.getRecording().screen.setResolution(table.getNumber(width_column), table.getNumber(height_column));
    if (!table.getText(row_columns.event).empty()) {
      builder.addMessage(sample.time_ms, trimWhitespace(std::format("{} {}", table.getText(row_columns.event),
                                                                    table.getText(event_value_column))));
    }
    if (table.hasText(row_columns.sensor, "gyroscope")) builder.rejectFile(kSceneCameraRejectionReason);
    if (!row_columns.isEyeTrackerRow(table)) continue;
    const std::string_view image_name =
        table.getText(table.getText(media_name_column).empty() ? stimulus_column : media_name_column);
    const bool is_calibration = table.hasText(stimulus_column, "eyetracker calibration");
    readImagePlacement(columns.selectTrial(stimulus_column || media_name_column ? "" : "1",
                                           is_calibration ? "" : image_name, sample.time_ms),
                       table, media_columns);
    aoi_hits.readRow(sample.time_ms);
    if (!is_calibration) readProLabValidation(table, accuracy_column, sample.time_ms, builder);
    for (const auto& [eye, gaze_x, gaze_y, pupil, validity] : eye_columns) {
      if (!table.hasText(validity, "invalid")) sample[eye] = {readPoint(table, gaze_x, gaze_y), table.getNumber(pupil)};
    }
    if (has_samples) builder.addSample(sample);
    if (movement_type_column ? table.hasText(movement_type_column, "fixation")
                             : readPoint(table, x_column, y_column).has_value()) {
      builder.addFixationSample(
          id_column ? std::string(table.getText(id_column)) : std::to_string(non_fixation_count),
          {Eye::Mean, sample.time_ms, table.getNumber(duration_column), readPoint(table, x_column, y_column)}, sample);
    } else {
      ++non_fixation_count;
    }
  }
  aoi_hits.finish();
  columns.finish();
  builder.reportTruncation(table.getTruncationLine());
}

}  // namespace

extern constexpr RecordingFormat kTobiiProLab{
    "tobii-pro-lab", [](const Path& path) { return openProLabTable(path).hasHeader(); }, readTobiiProLab};

}  // namespace gazewright::inline core
