#include "analysis/evaluation/gaze_trace.h"

#include <gtest/gtest.h>

#include "core/storage/gaze_correction.h"
#include "core/storage/study_loader.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

TEST(GazeTrace, RecalibrationInvalidatesCachedTrace) {
  const TemporaryDirectory temp_directory;
  const StudyLayout layout = writeShortStudy(temp_directory / "study");
  ASSERT_EQ(
      Program({"run", layout.root, "--subject", "s1", "--source", "virtual", "--headless"}).waitForExit().exit_code, 0);
  const auto cache = std::make_shared<Cache>();
  const auto get_first_gaze_px = [&] {
    const analysis::Analysis analysis(std::make_shared<Study>(loadStudy(layout.root)), {}, {}, cache);
    const analysis::GazeTrace trace = analysis::loadGazeTrace(analysis, 0, "s1").value();
    return std::ranges::find_if(trace.samples, [](const GazeSample& sample) { return sample.position_px.has_value(); })
        ->position_px.value();
  };
  const Point before_px = get_first_gaze_px();

  const Study study = loadStudy(layout.root);
  GazeCorrection scaled_correction{"synthetic", loadGaze(study, study.sessions.at(0))};
  for (GazeSample& sample : scaled_correction.gaze) {
    if (sample.position_px) *sample.position_px = *sample.position_px * 1.02;
  }
  writeGazeCorrection(layout, study.sessions[0].record.header.uuid, scaled_correction);
  const Point after_px = get_first_gaze_px();
  EXPECT_NE(after_px, before_px);
}

}  // namespace
}  // namespace gazewright::app
