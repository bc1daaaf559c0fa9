#include "app/cli/command.h"
#include "core/storage/gaze_correction.h"
#include "core/storage/study_loader.h"
#include "core/storage/subjects.h"
#include "experiment/runner/recalibration.h"

namespace gazewright::app {
namespace {

class RecalibrateCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"STUDY", &study_directory_, "Study directory", Argument::Required},
            {"--subject", &subject_, "Subject id", Argument::Required},
            {"--sitting", &sitting_, "Session number, for a subject with several sessions"},
            {"--drop",
             &options_.dropped_points,
             "Calibration points to exclude: 1 to 9 in reading order, then 10 to 13 for the inner points",
             Argument::Optional,
             {"1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13"}},
            {"--camera-distance-mm", &options_.camera_distance_mm,
             "Distance from the eye to the camera, for a session without a head-movement step"},
            {"--reason", &options_.reason, "Reason, stored with the correction"},
            {"--undo", &undo_, "Restore the recorded gaze"}};
  }

  void runCommand(TableSink& sink) override {
    if (!undo_ && options_.reason.empty()) throw UsageError("--reason is required");
    const StudyLayout layout{study_directory_};
    const Study study{layout, readSettings(layout)};
    const Path session_file = requireSession(study.layout, subject_, sitting_);
    const Session session_before = loadSession(study, session_file);
    undo_ ? writeGazeCorrection(study.layout, session_before.record.header.uuid, std::nullopt)
          : experiment::recalibrateSession(study, session_before, options_);
    const Session session_after = loadSession(study, session_file);
    sink.setHeader({"attempt", "accuracy_before_deg", "accuracy_after_deg"});
    for (std::size_t index = 0; index < session_before.validations.size(); ++index) {
      sink.addRow({index + 1, session_before.validations[index].computeMean(&TargetQuality::accuracy_deg),
                   session_after.validations[index].computeMean(&TargetQuality::accuracy_deg)});
    }
  }

 private:
  Path study_directory_;
  std::string subject_;
  int sitting_ = 1;
  experiment::RecalibrationOptions options_;
  bool undo_ = false;
};

}  // namespace

std::unique_ptr<Command> makeRecalibrateCommand() { return std::make_unique<RecalibrateCommand>(); }

}  // namespace gazewright::app
