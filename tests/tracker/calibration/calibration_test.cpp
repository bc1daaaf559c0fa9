#include "tracker/calibration/calibration.h"

#include <gmock/gmock.h>

#include "core/base/random.h"
#include "tests/support/files.h"
#include "tests/tracker/calibration/geometric_eye.h"
#include "tracker/calibration/binocular_detector.h"
#include "tracker/calibration/calibration_table.h"

namespace gazewright::tracker {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The error of the mapping itself, due to its regularisation: 0.1 degrees.
constexpr double kMappingTolerancePx = 5;

// `head_px` is the displacement in the image. The camera is at the distance that the mapping assumes by default.
FrameFeatures makeFrame(Point screen_px, Point head_px = {}, std::size_t lamp_count = 4) {
  return {GeometricEye{.camera_distance_mm = 200, .lamp_count = lamp_count}.computeFeatures(
      screen_px, {-head_px.x / 9, head_px.y / 9, 0})};
}

std::vector<TargetFrames> makeNineTargets(std::size_t lamp_count = 4) {
  return GeometricEye{.camera_distance_mm = 200, .lamp_count = lamp_count}.makeNineTargets();
}

double computeGazeErrorPx(Calibration& calibration, const FrameFeatures& frame, Point expected_px) {
  return distance(calibration.computeGaze(frame).value(), expected_px);
}

const std::vector<std::size_t>& getRejectedIndices(const Calibration& calibration) {
  return calibration.getEyes().front().getRejectedTargetIndices();
}

TEST(Calibration, CompensatesHeadMovementWithGlints) {
  Calibration calibration = Calibration::fromTargets(makeNineTargets()).value();
  EXPECT_THAT(calibration.formatSummary(), HasSubstr("pupil minus 4 glints, regularised mapping, cross"));
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({500, 300}, {30, -20}), {500, 300}), 2 * kMappingTolerancePx);
  EXPECT_FALSE(calibration.computeGaze({}));
}

TEST(Calibration, FallsBackToPupilOnlyWithoutGlints) {
  std::vector<TargetFrames> targets = makeNineTargets();
  for (TargetFrames& target : targets) {
    for (FrameFeatures& frame : target.frames) frame.first.glints.clear();
  }
  Calibration calibration = Calibration::fromTargets(targets).value();
  EXPECT_THAT(calibration.formatSummary(), HasSubstr("pupil alone"));
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({500, 300}), {500, 300}), kMappingTolerancePx);
}

TEST(Calibration, ToleratesOccludedAndSpuriousGlints) {
  for (std::size_t lamp_count = 1; lamp_count <= 4; ++lamp_count) {
    Calibration calibration = Calibration::fromTargets(makeNineTargets(lamp_count)).value();
    EXPECT_THAT(calibration.formatSummary(), HasSubstr("pupil minus " + std::to_string(lamp_count)));
    Random random(lamp_count);
    for (int i = 0; i < 300; ++i) {
      const Point gaze{900.0 + i, 600};
      FrameFeatures frame = makeFrame(gaze, {i * 0.02, 0}, lamp_count);
      random.shuffle(frame.first.glints);
      if (i > 0) frame.first.glints.resize(random.sampleIndex(lamp_count + 1));
      frame.first.glints.insert(frame.first.glints.begin(),
                                frame.first.pupil->centre + makeUnitVector(i) * random.sampleUniform(22, 50));
      ASSERT_LT(computeGazeErrorPx(calibration, frame, gaze), 10) << lamp_count << " lamps, frame " << i;
    }
  }
}

TEST(Calibration, IgnoresSpuriousGlintThatMatchesShiftedPattern) {
  Calibration calibration = Calibration::fromTargets(makeNineTargets()).value();
  FrameFeatures frame = makeFrame({900, 600});
  EXPECT_LT(computeGazeErrorPx(calibration, frame, {900, 600}), kMappingTolerancePx);
  frame.first.glints = {frame.first.glints[0] - Point{0, 12}, frame.first.glints[0], frame.first.glints[1]};
  EXPECT_LT(computeGazeErrorPx(calibration, frame, {900, 600}), kMappingTolerancePx);
}

TEST(Calibration, DownWeightsDisplacedGlint) {
  Calibration calibration = Calibration::fromTargets(makeNineTargets()).value();
  FrameFeatures frame = makeFrame({900, 600});
  frame.first.glints[2].x += 1.6;  // An unweighted mean would shift gaze by 20 px.
  EXPECT_LT(computeGazeErrorPx(calibration, frame, {900, 600}), kMappingTolerancePx);
}

TEST(Calibration, HasNoResidualOffsetAfterTransientReflection) {
  Calibration calibration = Calibration::fromTargets(makeNineTargets()).value();
  for (int i = 0; i < 150; ++i) {
    FrameFeatures frame = makeFrame({900, 600});
    frame.first.glints[2].x += 0.05 * (i % 30);  // A sawtooth displacement: gradual rise, instant reset.
    ASSERT_TRUE(calibration.computeGaze(frame));
  }
  for (int i = 0; i < 20; ++i) ASSERT_TRUE(calibration.computeGaze(makeFrame({900, 600})));
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({900, 600}), {900, 600}), kMappingTolerancePx);
}

TEST(Calibration, ExcludesIntermittentSpotFromPattern) {
  std::vector<TargetFrames> targets = makeNineTargets();
  for (TargetFrames& target : targets) {
    for (FrameFeatures& frame : std::span(target.frames).subspan(6, 9)) {
      frame.first.glints.push_back(frame.first.glints[0] + Point{10, 30});
    }
  }
  EXPECT_THAT(Calibration::fromTargets(targets).value().formatSummary(), HasSubstr("pupil minus 4 glints"));
}

TEST(Calibration, RetainsGlintsThatLeaveCorneaAtOneSideOfScreen) {
  std::vector<TargetFrames> targets = makeNineTargets();
  for (const std::size_t index : {2, 5, 8}) {
    for (FrameFeatures& frame : targets[index].frames) frame.first.glints.resize(2);
  }
  EXPECT_THAT(Calibration::fromTargets(targets).value().formatSummary(), HasSubstr("pupil minus 4 glints"));
}

TEST(Calibration, ExcludesIrisSpotFromPattern) {
  std::vector<TargetFrames> targets = makeNineTargets();
  for (TargetFrames& target : targets) {
    for (FrameFeatures& frame : target.frames) frame.first.glints.push_back(frame.first.pupil->centre + Point{10, 30});
  }
  EXPECT_THAT(Calibration::fromTargets(targets).value().formatSummary(), HasSubstr("pupil minus 4 glints"));
}

TEST(Calibration, PrefersCornealGlintsToSpectacleReflections) {
  std::vector<TargetFrames> targets = makeNineTargets();
  for (TargetFrames& target : targets) {
    for (FrameFeatures& frame : target.frames)
      frame.first.glints.insert(frame.first.glints.begin(), {{270, 200}, {295, 195}});
  }
  Calibration calibration = Calibration::fromTargets(targets).value();
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({500, 300}, {9, 9}), {500, 300}), kMappingTolerancePx);
}

TEST(Calibration, IgnoresSaccadeAndBlinkFrames) {
  std::vector<TargetFrames> targets = makeNineTargets();
  for (TargetFrames& target : targets) {
    std::fill_n(target.frames.begin(), 8, makeFrame({100, 100}));
    std::fill_n(target.frames.begin() + 12, 3, FrameFeatures());
    target.frames[15] = makeFrame(target.target_px + Point{0, 400});
  }
  Calibration calibration = Calibration::fromTargets(targets).value();
  EXPECT_THAT(getRejectedIndices(calibration), IsEmpty());
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({500, 300}), {500, 300}), kMappingTolerancePx);
}

TEST(Calibration, RejectsOneOrTwoOutlierTargets) {
  for (std::size_t second_index = 0; second_index < 9; ++second_index) {
    for (std::size_t first_index = 0; first_index <= second_index; ++first_index) {
      std::vector<TargetFrames> targets = makeNineTargets();
      targets[first_index].frames.assign(20, makeFrame(targets[first_index].target_px + Point{-150, 220}));
      targets[second_index].frames.assign(20, makeFrame(targets[second_index].target_px + Point{260, 90}));
      Calibration calibration = Calibration::fromTargets(targets).value();
      EXPECT_EQ(getRejectedIndices(calibration).size(), first_index == second_index ? 1 : 2);
      EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({500, 300}), {500, 300}), 2 * kMappingTolerancePx)
          << first_index << ' ' << second_index;
    }
  }
}

TEST(Calibration, RejectsOutlierAmongNoisyTargets) {
  Random random(2);
  double mean_error_px = 0;
  for (std::size_t iteration = 0; iteration < 45; ++iteration) {
    std::vector<TargetFrames> targets = makeNineTargets();
    for (TargetFrames& target : targets) {
      target.frames.assign(20,
                           makeFrame(target.target_px + Point{random.sampleNormal(0, 10), random.sampleNormal(0, 10)}));
    }
    TargetFrames& outlier = targets[iteration % 9];
    outlier.frames.assign(
        20, makeFrame(outlier.target_px + makeUnitVector(random.sampleUniform(0, 7)) * random.sampleUniform(250, 900)));
    Calibration calibration = Calibration::fromTargets(targets).value();
    EXPECT_THAT(getRejectedIndices(calibration), testing::Contains(iteration % 9));
    mean_error_px += computeGazeErrorPx(calibration, makeFrame(outlier.target_px), outlier.target_px) / 45;
  }
  EXPECT_LT(mean_error_px, 20);  // The mean error of an inlier target is 12.5 px.
}

TEST(Calibration, RequiresFourNonCollinearTargets) {
  std::vector<TargetFrames> targets = makeNineTargets();
  EXPECT_FALSE(Calibration::fromTargets({}));
  EXPECT_FALSE(Calibration::fromTargets(std::span(targets).first(3)));
  EXPECT_TRUE(Calibration::fromTargets(std::vector{targets[0], targets[2], targets[6], targets[8]}));
  targets[4].frames.assign(20, {});
  EXPECT_THAT(getRejectedIndices(Calibration::fromTargets(targets).value()), ElementsAre(4));
  for (TargetFrames& target : targets) target.frames.assign(20, makeFrame({960, 540}));
  EXPECT_FALSE(Calibration::fromTargets(targets));
}

TEST(Calibration, ErrorChangesByLessThanOneFifthWithoutAnyOneTarget) {
  constexpr double kFixationSdPx = 12;
  Random random(3);
  const auto add_fixation_error = [&](Point target_px) {
    return target_px + Point{random.sampleNormal(0, kFixationSdPx), random.sampleNormal(0, kFixationSdPx)};
  };
  std::vector<TargetFrames> targets = makeNineTargets();
  for (TargetFrames& target : targets) target.frames.assign(8, makeFrame(add_fixation_error(target.target_px)));
  std::vector<TargetFrames> tests(100);
  for (TargetFrames& test : tests) {
    test.target_px = {random.sampleUniform(260, 1660), random.sampleUniform(140, 940)};
    test.frames = {makeFrame(add_fixation_error(test.target_px))};
  }
  const auto measure_error_px = [&](const std::vector<TargetFrames>& used_targets) {
    Calibration calibration = Calibration::fromTargets(used_targets).value();
    EXPECT_THAT(getRejectedIndices(calibration), IsEmpty());
    double error_px = 0;
    for (const TargetFrames& test : tests) error_px += computeGazeErrorPx(calibration, test.frames[0], test.target_px);
    return error_px;
  };
  const double full_error_px = measure_error_px(targets);
  for (int index = 0; index < 9; ++index) {
    std::vector<TargetFrames> reduced = targets;
    reduced.erase(reduced.begin() + index);
    EXPECT_NEAR(measure_error_px(reduced) / full_error_px, 1, 0.2) << index;
  }
}

TEST(Calibration, FitsTargetsInAnyUnits) {
  std::vector<TargetFrames> targets = makeNineTargets();
  for (TargetFrames& target : targets) target.target_px = {target.target_px.x / 1920, 1 - target.target_px.y / 1080};
  Calibration calibration = Calibration::fromTargets(targets).value();
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({480, 270}), {0.25, 0.75}), 0.01);
}

TEST(ReadCalibrationTable, ReportsLineOfOutOfRangeFrame) {
  const TemporaryDirectory temporary_directory;
  temporary_directory.writeFile("eye.pgm", "P5 2 2 255\nabcd");
  const Path table =
      temporary_directory.writeFile("table.csv", "file,frame,target_x,target_y\neye.pgm,,1,2\neye.pgm,3,1,2\n");
  BinocularDetector detector;
  EXPECT_ERROR(readCalibrationTable(table, detector, [](std::string_view) {}), "line 3: frame is 3");
}

TEST(ReadCalibrationTable, SeparatesHeadMovementFromFixationOfSameTarget) {
  const TemporaryDirectory temporary_directory;
  temporary_directory.writeFile("eye.pgm", "P5 2 2 255\nabcd");
  const std::string text = "file,target_x,target_y,head_movement\neye.pgm,1,2,\neye.pgm,1,2,1\n";
  BinocularDetector detector;
  const auto read_table = [&](const std::string& contents) {
    return readCalibrationTable(temporary_directory.writeFile("table.csv", contents), detector,
                                [](std::string_view) {});
  };
  EXPECT_THAT(read_table(text), ElementsAre(testing::Field(&TargetFrames::kind, TargetKind::Fixation),
                                            testing::Field(&TargetFrames::kind, TargetKind::HeadMovement)));
  EXPECT_ERROR(read_table(text + "eye.pgm,1,2,yes\n"), "line 4: head_movement is \"yes\"");
}

TEST(Calibration, LosesOtherEyeButFollowsGradualHeadMovement) {
  Calibration calibration = Calibration::fromTargets(makeNineTargets(0)).value();
  EXPECT_FALSE(calibration.computeGaze(makeFrame({960, 540}, {260, 0}, 0)));

  calibration = Calibration::fromTargets(makeNineTargets()).value();
  EXPECT_FALSE(calibration.computeGaze(makeFrame({960, 540}, {260, 0})));
  for (int head_px = 0; head_px <= 260; head_px += 2) {
    ASSERT_LT(computeGazeErrorPx(calibration, makeFrame({960, 540}, {1.0 * head_px, 0}), {960, 540}), 50);
  }
}

TEST(Calibration, LosesSamplesWhenHeadMovesWithoutGlints) {
  Calibration calibration = Calibration::fromTargets(makeNineTargets()).value();
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({500, 300}), {500, 300}), kMappingTolerancePx);
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({500, 300}, {}, 0), {500, 300}), kMappingTolerancePx);
  EXPECT_FALSE(calibration.computeGaze(makeFrame({500, 300}, {8, 0}, 0)));
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({500, 300}, {8, 0}), {500, 300}), kMappingTolerancePx);
}

TEST(Calibration, LosesSamplesFarOutsideCalibratedRange) {
  Calibration calibration = Calibration::fromTargets(makeNineTargets()).value();
  EXPECT_LT(computeGazeErrorPx(calibration, makeFrame({-200, 1200}), {-200, 1200}), 60);
  EXPECT_FALSE(calibration.computeGaze(makeFrame({960, -1300})));
}

}  // namespace
}  // namespace gazewright::tracker
