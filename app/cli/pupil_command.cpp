#include <format>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "tracker/pupil/detect_files.h"
#include "tracker/pupil/eye_detector.h"

namespace gazewright::app {
namespace {

class PupilCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"FILE", &files_, "Videos or images of an eye", Argument::Required},
            {"--stills", &stills_, "The frames are unrelated, not one sequence"},
            {"--glints", &include_glints_, "Add a column of bright spots, as x y; x y, the likeliest glints first"}};
  }

  void runCommand(TableSink& sink) override {
    std::vector<Column> columns{"file",     "frame",     "x_px",       "y_px",     "major_px",
                                "minor_px", "angle_deg", "confidence", "detect_ms"};
    if (include_glints_) columns.emplace_back("glints_px");
    sink.setHeader(columns);
    const auto write_row = [&](const tracker::DetectedFrame& frame) {
      if (!frame.decode_error.empty()) printMessage(frame.decode_error);
      std::vector<Cell> cells{files_[frame.file_index].string(), frame.frame_index};
      const Ellipse pupil = frame.features.pupil.value_or(Ellipse());
      for (const double value : {pupil.centre.x, pupil.centre.y, pupil.major, pupil.minor, pupil.angle_deg})
        cells.push_back(frame.features.pupil ? Cell(value) : Cell());
      cells.insert(cells.end(), {frame.features.confidence, frame.detect_ms});
      if (include_glints_) cells.emplace_back(formatPoints(frame.features.glints));
      sink.appendRow(cells);
    };
    if (stills_) return tracker::detectInIndependentFrames(files_, write_row);
    tracker::EyeDetector detector;
    tracker::detectInSequence(files_, detector, write_row);
  }

 private:
  static std::string formatPoints(const std::vector<Point>& points) {
    std::string text;
    for (const Point point : points) text += std::format("{}{:.7g} {:.7g}", text.empty() ? "" : "; ", point.x, point.y);
    return text;
  }

  std::vector<Path> files_;
  bool stills_ = false;
  bool include_glints_ = false;
};

}  // namespace

std::unique_ptr<Command> makePupilCommand() { return std::make_unique<PupilCommand>(); }

}  // namespace gazewright::app
