// Reader for Tobii Studio exports: all-data and fixation files of versions 1 and 2, and the data export of version 3.

#include <format>
#include <span>

#include "core/io/readers/aoi_hit_reader.h"
#include "core/io/readers/tobii_columns.h"

namespace gazewright::inline core {
namespace {

VendorTable openStudioTable(const Path& path, const Progress& progress = {}) {
  return {path,
          {{"timestamp", "recordingtimestamp", "microsecondtimestamp"},
           {"gazepointxleft", "gazepointxright", "gazepointx", "gazepointleftx", "gazepointrightx",
            "mappedfixationpointx", "fixationpointx"}},
          progress};
}

// Version 3 differs from Pro Lab in its units and its fixation columns.
bool isTobiiStudio(const Path& path) {
  const VendorTable table = openStudioTable(path);
  return table.findColumnByStem({"gazepointx", "gazepointleftx", "gazepointrightx"}, {"adcspx"}) ||
         table.findColumnByStem(
             {"fixationindex", "gazeeventtype", "stimuliname", "microsecondtimestamp", "camxleft"}) ||
         (table.findColumnByStem({"timestamp"}) && table.findColumnByStem({"mappedfixationpointx"})) ||
         (table.findColumnByStem({"number", "datetimestamp"}) && table.findColumnByStem({"gazepointxleft"}));
}

std::vector<TobiiEyeColumns> findEyeColumns(const VendorTable& table) {
  const auto find_screen_column = [&](VendorTable::Names stems) {
    return table.findColumnByStem(stems, {"", "adcspx"});
  };
  return {{Eye::Left, find_screen_column({"gazepointxleft", "gazepointleftx"}),
           find_screen_column({"gazepointyleft", "gazepointlefty"}), table.findColumnByStem({"pupilleft"}),
           table.findColumnByStem({"validityleft"})},
          {Eye::Right, find_screen_column({"gazepointxright", "gazepointrightx"}),
           find_screen_column({"gazepointyright", "gazepointrighty"}), table.findColumnByStem({"pupilright"}),
           table.findColumnByStem({"validityright"})},
          {Eye::Mean, find_screen_column({"gazepointx"}), find_screen_column({"gazepointy"})}};
}

// Returns nullopt for an event-only row.
std::optional<TrackerSample> readSample(const VendorTable& table, const std::vector<TobiiEyeColumns>& eyes,
                                        bool has_event) {
  TrackerSample sample;
  bool has_data = false;
  bool has_validity_code = false;
  bool has_valid_eye = false;
  for (const TobiiEyeColumns& columns : eyes) {
    const auto validity = table.getNumber(columns.validity);
    const auto position = readPoint(table, columns.x, columns.y);
    has_data = has_data || validity || position;
    has_validity_code = has_validity_code || validity;
    has_valid_eye = has_valid_eye || (validity && *validity <= 1);
    // Validity codes above 1 mean that the eye was not found, or that left and right are ambiguous.
    const bool skip_combined =
        columns.eye == Eye::Mean && (eyes[0].x || eyes[1].x || (has_validity_code && !has_valid_eye));
    if (!(validity > 1) && !skip_combined) sample[columns.eye] = {position, table.getNumber(columns.pupil)};
  }
  const bool has_validity_column = eyes[0].validity || eyes[1].validity;
  return has_data || (!has_validity_column && !has_event) ? std::optional(sample) : std::nullopt;
}

void readStudioPreamble(const VendorTable& table, Recording& recording) {
  recording.subject = table.getPreambleValue("participant").empty() ? table.getPreambleValue("subject")
                                                                    : table.getPreambleValue("participant");
  recording.pupil_unit = PupilUnit::Millimetres;
  for (const std::string_view preamble_key : {"screenresolution", "recordingresolution"}) {
    const auto [width, height] = parseNumberPair(table.getPreambleValue(preamble_key));
    recording.screen.setResolution(width, height);
  }
  if (toLowerCase(table.getPreambleValue("coordinateunit")).starts_with("norm"))
    recording.coordinates.unit = PositionUnit::Fraction;
}

// Adds a message for each pair of `event_columns` whose first cell is not empty. Returns whether there is one.
bool readStudioEvents(const VendorTable& table, std::span<const std::array<CsvReader::Column, 2>> event_columns,
                      double time_ms, RecordingBuilder& builder) {
  bool has_event = false;
  for (const auto& [name_column, data_column] : event_columns) {
    if (table.getText(name_column).empty()) continue;
    builder.addMessage(time_ms,
                       trimWhitespace(std::format("{} {}", table.getText(name_column), table.getText(data_column))));
    has_event = true;
  }
  return has_event;
}

void readTobiiStudio(const Path& path, RecordingBuilder& builder) {
  VendorTable table = openStudioTable(path, builder.getProgress());
  TableColumns columns(table, builder);
  const auto assign = [&](auto key, VendorTable::Names stems) {
    return columns.assign(key, table.findColumnByStem(stems));
  };
  const auto time_ms_column = assign(ColumnRole::Time, {"timestamp", "recordingtimestamp"});
  const auto time_us_column = assign("time_us", {"microsecondtimestamp"});
  const std::vector<TobiiEyeColumns> eyes = findEyeColumns(table);
  for (const auto& [eye, x, y, pupil, validity] : eyes) {
    if (eye != Eye::Mean || (!eyes[0].x && !eyes[1].x)) columns.assignEye(eye, x, y, pupil, validity);
  }
  const bool has_samples = std::ranges::any_of(eyes, [](const TobiiEyeColumns& eye) { return eye.x.has_value(); });
  const auto subject_column = assign(ColumnRole::Subject, {"participantname"});
  const auto sitting_column = assign(ColumnRole::Sitting, {"recordingname"});
  const auto resolution_column = assign("resolution", {"recordingresolution"});
  const auto image_column = assign(ColumnRole::Image, {"stimuliname", "medianame"});
  const std::array<std::array<CsvReader::Column, 2>, 3> event_columns{
      {{assign("event", {"event", "studioevent"}), assign("event_value", {"descriptor", "studioeventdata"})},
       {assign("key_event", {"keypressevent"})},
       {assign("mouse_event", {"mouseevent"})}}};
  const auto id_column = assign("fixation_id", {"fixationindex"});
  const auto duration_column = assign("fixation_duration", {"fixationduration", "gazeeventduration"});
  const auto fixation_x_column = assign("fixation_x", {"mappedfixationpointx", "fixationpointx"});
  const auto fixation_y_column = assign("fixation_y", {"mappedfixationpointy", "fixationpointy"});
  const std::array media_columns{assign("image_left", {"mediaposx"}), assign("image_top", {"mediaposy"}),
                                 assign("image_width", {"mediawidth"}), assign("image_height", {"mediaheight"})};
  std::optional<AoiHitReader> aoi_hits;
  if (has_samples) aoi_hits.emplace(table, columns, builder);
  excludeTobiiMetadata(columns);
  readStudioPreamble(table, builder.getRecording());
  if (!has_samples && !media_columns[0])
    builder.addWarning(
        "fixations are relative to the media position, which is missing; assuming the screen's top-left corner");

  while (table.readRow()) {
    const auto time_us = table.getNumber(time_us_column);
    const auto time_ms = time_us ? *time_us / 1000 : table.getNumber(time_ms_column);
    if (!time_ms) continue;
    builder.selectRecording(table.getText(subject_column), table.getText(sitting_column));
    if (!builder.getRecording().screen.width_px) {
      const auto [width, height] = parseNumberPair(table.getText(resolution_column));
      builder.getRecording().screen.setResolution(width, height);
    }
    const bool has_event = readStudioEvents(table, event_columns, *time_ms, builder);
    auto sample = has_samples ? readSample(table, eyes, has_event) : TrackerSample();
    if (!sample || (!has_samples && table.getText(fixation_x_column).empty())) continue;
    sample->time_ms = *time_ms;
    const bool has_no_media = table.hasText(image_column, "no media");
    if (has_no_media && !builder.getRecording().screen.width_px) {
      builder.getRecording().screen.setResolution(table.getNumber(media_columns[2]), table.getNumber(media_columns[3]));
    }
    readImagePlacement(
        columns.selectTrial(image_column ? "" : "1", has_no_media ? "" : table.getText(image_column), *time_ms), table,
        media_columns);
    if (has_samples) builder.addSample(*sample);
    if (aoi_hits) aoi_hits->readRow(*time_ms);

    // Fixation positions are relative to `media_origin`. If it is unknown, they are computed from the samples.
    VendorFixation fixation{Eye::Mean, *time_ms, table.getNumber(duration_column),
                            readPoint(table, fixation_x_column, fixation_y_column)};
    const auto media_origin = readPoint(table, media_columns[0], media_columns[1]);
    if (fixation.position) *fixation.position += media_origin.value_or(Point());
    if (!media_origin && has_samples) fixation.position.reset();
    id_column || has_samples ? builder.addFixationSample(table.getText(id_column), fixation, *sample)
                             : builder.addFixation(fixation);
  }
  if (aoi_hits) aoi_hits->finish();
  columns.finish();
  builder.reportTruncation(table.getTruncationLine());
}

}  // namespace

extern constexpr RecordingFormat kTobiiStudio{"tobii-studio", isTobiiStudio, readTobiiStudio};

}  // namespace gazewright::inline core
