// Reader for Pupil Player and Pupil Cloud exports. Gaze is in scene camera coordinates, so it is counted but rejected.

#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

VendorTable openPupilLabsTable(const Path& path, const Progress& progress = {}) {
  return {path,
          {{"gazetimestamp", "starttimestamp", "timestamp"},
           {"normposx", "gazex", "fixationx"},
           {"worldindex", "startframeindex", "basedata", "sectionid", "recordingid", "azimuth", "worn"}},
          progress};
}

void readPupilLabs(const Path& path, RecordingBuilder& builder) {
  constexpr double kMinConfidence = 0.6;  // The default in Pupil Player.
  builder.rejectFile(kSceneCameraRejectionReason);
  VendorTable table = openPupilLabsTable(path, builder.getProgress());
  const auto [time_column, start_column] =
      table.findColumnsByStem({{"gazetimestamp", "timestamp", "starttimestamp"}, {"starttimestamp"}});
  const auto [x_column, y_column] =
      table.findColumnsByStem({{"normposx", "gazex", "fixationx"}, {"normposy", "gazey", "fixationy"}});
  const auto [confidence_column, id_column] = table.findColumnsByStem({{"confidence"}, {"fixationid"}});
  while (table.readRow()) {
    const TimeUnit unit = table.getUnit(time_column) == "ns" ? TimeUnit::Nanoseconds : TimeUnit::Seconds;
    TrackerSample sample{toMilliseconds(table.getRequiredNumber(time_column), unit)};
    if (start_column) {
      builder.addFixation({.onset_ms = sample.time_ms, .position = readPoint(table, x_column, y_column)});
      continue;
    }
    if (table.getNumber(confidence_column).value_or(1) >= kMinConfidence)
      sample[Eye::Mean].position = readPoint(table, x_column, y_column);
    builder.addSample(sample);
    builder.addFixationSample(table.getText(id_column), {.onset_ms = sample.time_ms}, sample);
  }
  builder.reportTruncation(table.getTruncationLine());
}

}  // namespace

extern constexpr RecordingFormat kPupilLabs{
    "pupil-labs", [](const Path& path) { return openPupilLabsTable(path).hasHeader(); }, readPupilLabs};

}  // namespace gazewright::inline core
