#include <algorithm>
#include <print>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "tracker/calibration/binocular_detector.h"
#include "tracker/calibration/calibration.h"
#include "tracker/calibration/calibration_table.h"
#include "tracker/pupil/detect_files.h"

namespace gazewright::app {
namespace {

class GazeCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"FILE", &files_, "Videos or images of one or both eyes, as one sequence", Argument::Required},
            {"--calibration", &calibration_table_path_, "A table of file, frame, target_x and target_y",
             Argument::Required},
            {"--camera-distance-mm", &rig_.camera_distance_mm,
             "Distance from the eye to the camera, which sets the compensation of head movement"},
            {"--distance-mm", &rig_.screen_distance_mm, "Distance from the eye to the screen"}};
  }

  void runCommand(TableSink& sink) override {
    rig_.validate();
    tracker::BinocularDetector detector;  // Retains the pupil shape prior estimated during calibration.
    std::optional<tracker::Calibration> calibration = tracker::Calibration::fromTargets(
        tracker::readCalibrationTable(calibration_table_path_, detector, printMessage), rig_);
    if (!calibration) {
      throw Error("{}: calibration requires pupil detections at 4 or more non-collinear targets",
                  calibration_table_path_.string());
    }
    detector.lockEyes(*calibration);
    std::println(stderr, "Calibrated: {}", calibration->formatSummary());
    std::vector<Column> header{"file", "frame", "x_px", "y_px", "confidence"};
    if (calibration->isBinocular()) header.insert(header.end(), {"left_x_px", "left_y_px", "right_x_px", "right_y_px"});
    sink.setHeader(header);
    tracker::forEachFrame(files_, [&](const tracker::DecodedFrame& frame) {
      if (!frame.decode_error.empty()) printMessage(frame.decode_error);
      if (frame.frame_index == 0) calibration->markDiscontinuity();
      const FrameFeatures features = detector.detectFeatures(frame.image);
      const TrackerSample sample = calibration->computeSample(0, features);
      std::vector<Cell> row{files_[frame.file_index].string(), frame.frame_index};
      appendPosition(row, sample[Eye::Mean]);
      row.emplace_back(std::max(features.first.confidence, features.second ? features.second->confidence : 0));
      if (calibration->isBinocular()) {
        appendPosition(row, sample[Eye::Left]);
        appendPosition(row, sample[Eye::Right]);
      }
      sink.appendRow(row);
    });
  }

 private:
  static void appendPosition(std::vector<Cell>& row, const EyeSample& eye) {
    row.push_back(eye.position ? Cell(eye.position->x) : Cell());
    row.push_back(eye.position ? Cell(eye.position->y) : Cell());
  }

  std::vector<Path> files_;
  Path calibration_table_path_;
  tracker::RigGeometry rig_;
};

}  // namespace

std::unique_ptr<Command> makeGazeCommand() { return std::make_unique<GazeCommand>(); }

}  // namespace gazewright::app
