#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <vector>

#include "core/storage/study_loader.h"
#include "experiment/runner/calibration_points.h"
#include "experiment/runner/recalibration.h"
#include "experiment/runner/run.h"
#include "experiment/simulation/eye_simulator.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::experiment {
namespace {

TEST(CalibrationLayout, PresentsEachPointOnce) {
  for (const int point_count : {5, 9, 13}) {
    const CalibrationLayout layout = makeCalibrationLayout(point_count);
    std::vector<std::size_t> indices(point_count);
    std::ranges::iota(indices, 0);
    EXPECT_EQ(std::ssize(layout.points), point_count);
    EXPECT_THAT(layout.order, testing::UnorderedElementsAreArray(indices));
  }
  EXPECT_ERROR(makeCalibrationLayout(7), "calibration_points is 7");
}

TEST(EyeSimulator, HeadWandersAfterRequestedMovement) {
  EyeSimulator eye(ScreenGeometry(), Random(1));
  EXPECT_LT(norm(eye.computePose(0).head_mm), 2.2);
  eye.setHeadMovement(true, 0);
  eye.setHeadMovement(false, 1000);
  double max_lateral_mm = 0;
  double max_depth_mm = 0;
  for (int time_ms = 2000; time_ms < 32000; time_ms += 100) {
    const tracker::EyePose pose = eye.computePose(time_ms);
    max_lateral_mm = std::max(max_lateral_mm, std::abs(pose.head_mm.x));
    max_depth_mm = std::max(max_depth_mm, std::abs(pose.head_depth_mm));
  }
  EXPECT_NEAR(max_lateral_mm, 10, 0.01);
  EXPECT_NEAR(max_depth_mm, 20, 0.01);
}

class CalibrationRoutineTest : public testing::Test {
 protected:
  // Runs the virtual subject with `options`, and loads the study into `study`.
  RunResult runVirtualSubject(const RunObserver& observer = {}) {
    const StudyLayout layout = writeShortStudy(temporary_directory / "study", options);
    const RunResult result =
        experiment::Run({.study = layout.root, .subject = "s1", .source = "virtual", .headless = true})
            .executeHeadless(observer);
    study = loadStudy(layout.root);
    return result;
  }

  TemporaryDirectory temporary_directory;
  ShortStudyOptions options;
  Study study;
};

TEST_F(CalibrationRoutineTest, MovingHeadStaysWithinHalfADegreeAndRecalibrationReproducesRun) {
  options.trial_count = 3;
  options.settings.protocol.head_movement_ms = ProtocolSettings().head_movement_ms;
  options.settings.protocol.memorize_ms = 3000;
  double max_lateral_mm = 0;
  const RunResult result = runVirtualSubject([&](const RunStatus& status) {
    if (status.screen.image && status.source.head)
      max_lateral_mm = std::max(max_lateral_mm, std::abs(status.source.head->lateral_mm.x));
  });
  EXPECT_NEAR(max_lateral_mm, 10, 3);
  EXPECT_LT(result.fixation_error_deg.value(), 0.5);
  const Session& recorded = study.sessions.at(0);
  EXPECT_EQ(recorded.record.attempts.at(0).head_movement.size(), 2);
  EXPECT_THAT(recorded.record.attempts[0].mapping, testing::HasSubstr("learned head compensation"));

  const std::vector<GazeSample> recorded_gaze = loadGaze(study, recorded);
  recalibrateSession(study, recorded, {.reason = "repeat"});
  const std::vector<GazeSample> remapped_gaze = loadGaze(study, loadSession(study, recorded.path));
  const Interval last_screen =
      getPresentationInterval(recorded.record.header, recorded.record.trials.back().presentations.at(0));
  int compared_count = 0;
  for (const auto& [before, after] :
       std::views::zip(sliceSamples(recorded_gaze, last_screen), sliceSamples(remapped_gaze, last_screen))) {
    if (!before.position_px || !after.position_px) continue;
    EXPECT_LT(distance(*before.position_px, *after.position_px), 0.5);
    ++compared_count;
  }
  EXPECT_GT(compared_count, 100);
}

TEST_F(CalibrationRoutineTest, PresentsFivePointsAndCustomTextWithoutHeadMovement) {
  options.trial_count = 1;
  options.settings.protocol.calibration_points = 5;
  options.settings.protocol.head_movement_ms = 0;
  options.settings.protocol.texts[SubjectText::Calibration] = "Follow the dots.";
  bool has_shown_text = false;
  const RunResult result = runVirtualSubject([&](const RunStatus& status) {
    has_shown_text = has_shown_text || status.screen.text.starts_with("Follow the dots.");
  });
  EXPECT_TRUE(has_shown_text);
  EXPECT_LT(result.fixation_error_deg.value(), 0.5);
  EXPECT_EQ(study.sessions.at(0).record.attempts.at(0).calibration.size(), 5);
  EXPECT_THAT(study.sessions[0].record.attempts[0].head_movement, testing::IsEmpty());
  EXPECT_ERROR(recalibrateSession(study, study.sessions[0], {{6}, "x"}), "must be from 1 to 5");
}

}  // namespace
}  // namespace gazewright::experiment
