// Reader for gaze and fixations on a marker-defined surface, from Pupil Player, Neon Player and Pupil Cloud.

#include <algorithm>
#include <format>
#include <map>

#include "core/io/readers/byte_reader.h"
#include "core/io/readers/table_columns.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

VendorTable openSurfaceTable(const Path& path, const Progress& progress = {}) {
  return {path,
          {{"gazetimestamp", "starttimestamp", "timestamp"},
           {"xnorm", "normposx", "gazepositiononsurfacex", "fixationx"},
           {"onsurf", "onsrf", "gazedetectedonsurface", "fixationdetectedonsurface"}},
          progress};
}

double getPupilTimeMs(const VendorTable& table, CsvReader::Column column) {
  return toMilliseconds(table.getRequiredNumber(column),
                        table.getUnit(column) == "ns" ? TimeUnit::Nanoseconds : TimeUnit::Seconds);
}

// Pupil Player writes SESSION/RECORDING/exports/EXPORT/surfaces/FILE, where FILE is the same for all subjects and
// RECORDING is a counter unless the user renamed it. Returns an empty string for any other path.
std::string getSurfaceSubject(const Path& path) {
  const Path exports = std::filesystem::absolute(path).lexically_normal().parent_path().parent_path().parent_path();
  if (exports.filename() != "exports") return {};
  const std::string recording = exports.parent_path().filename();
  return parseNumber(recording)
             ? std::format("{}-{}", exports.parent_path().parent_path().filename().string(), recording)
             : recording;
}

// Adds Pupil Player's annotations, or Pupil Cloud's events, to the recordings that the gaze table has.
void readSurfaceMessages(const Path& path, const std::vector<std::string>& recording_ids, RecordingBuilder& builder) {
  if (!std::filesystem::is_regular_file(path)) return;
  VendorTable table(path, {{"timestamp"}, {"label", "name"}});
  const auto time_column = table.findColumnByStem({"timestamp"});
  const auto text_column = table.findColumnByStem({"label", "name"});
  const auto recording_column = table.findColumnByStem({"recordingid"});
  const bool has_recording_ids = !std::ranges::contains(recording_ids, "");
  while (table.readRow()) {
    if (has_recording_ids && !std::ranges::contains(recording_ids, table.getText(recording_column))) continue;
    if (has_recording_ids) builder.selectRecording(table.getText(recording_column));
    builder.addMessage(getPupilTimeMs(table, time_column), table.getText(text_column));
  }
}

void readPupilSurface(const Path& path, RecordingBuilder& builder) {
  constexpr double kMinConfidence = 0.6;  // The default in Pupil Player.
  requireMaxFileSize(path, 4);
  VendorTable table = openSurfaceTable(path, builder.getProgress());
  TableColumns columns(table, builder);
  const auto assign_column = [&](std::string_view key, VendorTable::Names stems) {
    return columns.assign(key, table.findColumnByStem(stems));
  };
  const auto recording_column = assign_column("subject", {"recordingid"});
  const auto time_column = assign_column("time", {"starttimestamp", "gazetimestamp", "timestamp"});
  const auto duration_column = assign_column("duration", {"duration"});
  const auto x_column = assign_column("x", {"xnorm", "normposx", "gazepositiononsurfacex", "fixationx"});
  const auto y_column = assign_column("y", {"ynorm", "normposy", "gazepositiononsurfacey", "fixationy"});
  const auto confidence_column = assign_column("confidence", {"confidence"});
  const auto blink_column = assign_column("blink", {"blinkid"});
  const auto id_column = table.findColumnByStem({"fixationid", "id", "starttimestamp"});
  columns.finish();
  const bool has_fixations = table.findColumnByStem({"starttimestamp"}).has_value();
  const bool is_pupil_core = table.findColumnByStem({"onsurf", "onsrf"}).has_value();
  const Origin origin =
      builder.getOptions().mapping.origin.value_or(is_pupil_core ? Origin::BottomLeft : Origin::TopLeft);
  builder.getRecording().coordinates = {PositionUnit::Fraction, origin};
  builder.getRecording().subject = getSurfaceSubject(path);
  builder.addWarning(std::format(
      "positions are fractions of the surface, with origin {}; the screen's resolution and size must be the surface's",
      kOrigins[origin]));

  // Pupil Core interleaves the samples of two eye cameras out of order, so they are sorted first.
  using Row = std::pair<double, std::optional<Point>>;
  std::map<std::string, std::vector<Row>, std::less<>> rows_by_recording;
  while (table.readRow()) {
    const std::string_view recording_id = table.getText(recording_column);
    builder.selectRecording(recording_id);
    std::vector<Row>& rows = rows_by_recording[std::string(recording_id)];
    const double time_ms = getPupilTimeMs(table, time_column);
    const bool is_valid =
        table.getNumber(confidence_column).value_or(1) >= kMinConfidence && !table.getNumber(blink_column);
    const std::optional<Point> position = is_valid ? readPoint(table, x_column, y_column) : std::nullopt;
    if (has_fixations) {  // Pupil Player repeats a fixation for each scene frame, with that frame's position.
      builder.addFixationSample(table.getText(id_column), {Eye::Mean, time_ms, table.getNumber(duration_column)},
                                {time_ms, {{{position}}}});
    } else {
      rows.emplace_back(time_ms, position);
    }
  }
  builder.reportTruncation(table.getTruncationLine());
  for (auto& [recording_id, rows] : rows_by_recording) {
    builder.selectRecording(recording_id);
    std::ranges::stable_sort(rows, {}, &Row::first);
    for (const auto& [time_ms, position] : rows) builder.addSample({time_ms, {{{position}}}});
  }
  const Path directory = std::filesystem::absolute(path).parent_path();
  readSurfaceMessages((directory.filename() == "surfaces" ? directory.parent_path() : directory) /
                          (is_pupil_core ? "annotations.csv" : "events.csv"),
                      rows_by_recording | std::views::keys | std::ranges::to<std::vector>(), builder);
}

}  // namespace

extern constexpr RecordingFormat kPupilSurface{
    "pupil-surface", [](const Path& path) { return openSurfaceTable(path).hasHeader(); }, readPupilSurface};

}  // namespace gazewright::inline core
