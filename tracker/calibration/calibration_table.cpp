#include "tracker/calibration/calibration_table.h"

#include <map>

#include "core/base/csv_reader.h"
#include "tracker/calibration/binocular_detector.h"
#include "tracker/pupil/detect_files.h"

namespace gazewright::tracker {
namespace {

TargetKind readTargetKind(const CsvReader& csv) {
  const std::string_view text = csv.getText(csv.findColumn("head_movement"));
  if (text == "1") return TargetKind::HeadMovement;
  if (text.empty() || text == "0") return TargetKind::Fixation;
  throw Error("{}: head_movement is \"{}\", expected 0, 1 or an empty cell", csv.formatLocation(), text);
}

}  // namespace

std::vector<TargetFrames> readCalibrationTable(const Path& table_path, BinocularDetector& detector,
                                               const std::function<void(std::string_view)>& on_warning) {
  struct Row {
    std::size_t target_index;
    std::size_t file_index;
    int frame_index;
    std::string source_location;
  };
  CsvReader csv(table_path, {"file", "target_x", "target_y"});
  std::vector<Row> rows;
  std::vector<TargetFrames> targets;
  std::vector<Path> files;
  std::map<Path, std::size_t> file_indices;
  while (csv.readRow()) {
    const Point target{csv.getRequiredNumber(csv.findColumn("target_x")),
                       csv.getRequiredNumber(csv.findColumn("target_y"))};
    const TargetKind kind = readTargetKind(csv);
    if (targets.empty() || targets.back().target_px != target || targets.back().kind != kind)
      targets.push_back({.target_px = target, .kind = kind});
    if (targets.size() > kMaxCalibrationTargets) {
      throw Error("{}: target count is {}, expected at most {}", csv.formatLocation(), targets.size(),
                  kMaxCalibrationTargets);
    }
    const auto [file, is_inserted] =
        file_indices.emplace(table_path.parent_path() / csv.getRequiredText(csv.findColumn("file")), files.size());
    if (is_inserted) files.push_back(file->first);
    const int frame_index =
        csv.getText(csv.findColumn("frame")).empty() ? 0 : csv.getRequiredInteger(csv.findColumn("frame"));
    rows.push_back({targets.size() - 1, file->second, frame_index, csv.formatLocation()});
  }

  std::vector<std::vector<FrameFeatures>> features_by_file(files.size());
  forEachFrame(files, [&](const DecodedFrame& frame) {
    if (!frame.decode_error.empty()) on_warning(frame.decode_error);
    features_by_file[frame.file_index].push_back(detector.detectFeatures(frame.image));
  });
  for (const Row& row : rows) {
    const std::vector<FrameFeatures>& frames = features_by_file[row.file_index];
    if (row.frame_index < 0 || row.frame_index >= std::ssize(frames)) {
      throw Error("{}: frame is {}, but {} has frames 0 to {}", row.source_location, row.frame_index,
                  files[row.file_index].string(), frames.size() - 1);
    }
    targets[row.target_index].frames.push_back(frames[row.frame_index]);
  }
  return targets;
}

}  // namespace gazewright::tracker
