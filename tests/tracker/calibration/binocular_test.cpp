#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>
#include <vector>

#include "tests/tracker/calibration/geometric_eye.h"
#include "tracker/calibration/binocular_detector.h"
#include "tracker/calibration/calibration.h"
#include "tracker/synthetic_eye/simulated_camera.h"

namespace gazewright::tracker {
namespace {

TEST(BinocularCombiner, HasNoJumpWhenEyeIsLostOrReturns) {
  BinocularCombiner<double> combiner;
  EXPECT_EQ(combiner.combineEyes(std::nullopt, 7), 7);
  combiner = BinocularCombiner<double>();
  EXPECT_EQ(combiner.combineEyes(10, 20), 15);
  EXPECT_EQ(combiner.combineEyes(std::nullopt, 20), 15);
  EXPECT_EQ(combiner.combineEyes(30, std::nullopt), 35);
  EXPECT_EQ(combiner.combineEyes(std::nullopt, std::nullopt), std::nullopt);
  EXPECT_EQ(combiner.combineEyes(30, 50), 35);  // The difference has changed from 10 to 20.
  double result = 0;
  for (int i = 0; i < 40; ++i) result = combiner.combineEyes(30, 50).value();
  EXPECT_NEAR(result, 40, 0.01);
}

TEST(BinocularCalibration, IdentifiesLeftEyeInEitherSlotOfMirroredAndUnmirroredImages) {
  const GeometricEye eye{.camera_distance_mm = 400};
  for (const bool is_left_first : {false, true}) {
    for (const double mirror_sign : {1, -1}) {
      const auto make_frame = [&](Point left_px, Point right_px) {
        std::array eyes{eye.computeFeatures(left_px, {-31, 0, 0}), eye.computeFeatures(right_px, {31, 0, 0})};
        for (EyeFeatures& features : eyes) {
          features.pupil->centre.x *= mirror_sign;
          for (Point& glint : features.glints) glint.x *= mirror_sign;
        }
        return is_left_first ? FrameFeatures{eyes[0], eyes[1]} : FrameFeatures{eyes[1], eyes[0]};
      };
      std::vector<TargetFrames> targets = eye.makeNineTargets();
      for (TargetFrames& target : targets) target.frames.assign(8, make_frame(target.target_px, target.target_px));
      Calibration calibration = Calibration::fromTargets(targets).value();
      const TrackerSample sample = calibration.computeSample(0, make_frame({700, 400}, {800, 400}));
      EXPECT_NEAR(sample[Eye::Left].position.value().x, 700, 8);
      EXPECT_NEAR(sample[Eye::Right].position.value().x, 800, 8);
      EXPECT_NEAR(sample[Eye::Mean].position.value().x, 750, 8);
    }
  }
}

TEST(BinocularCalibration, UsesSecondEyeAloneIfFirstIsUnusable) {
  const GeometricEye eye;
  std::vector<TargetFrames> targets = eye.makeNineTargets();
  for (TargetFrames& target : targets) {
    for (FrameFeatures& frame : target.frames) frame.second = std::exchange(frame.first, {});
  }
  Calibration calibration = Calibration::fromTargets(targets).value();
  EXPECT_FALSE(calibration.isBinocular());
  EXPECT_LT(distance(calibration.computeGaze({{}, eye.computeFeatures({700, 400})}).value(), {700, 400}), 8);
}

// Two rendered eyes side by side. The subject's right eye is on the left of the image.
class BinocularDetectorTest : public testing::Test {
 protected:
  static constexpr int kEyeSpacingPx = 400;

  static Point toScreenPx(Point gaze_deg) {
    return Point{std::tan(toRadians(gaze_deg.x)), std::tan(toRadians(gaze_deg.y))} * 2200;
  }

  FrameFeatures detectEyes(Point gaze_deg, double left_openness = 1, double right_openness = 1, int shift_px = 0) {
    GreyImage frame(240, 320 + 2 * kEyeSpacingPx, 160);
    right_camera.renderFrame({.gaze_deg = gaze_deg, .openness = right_openness})
        .copyTo(frame.colRange(shift_px, shift_px + 320));
    left_camera.renderFrame({.gaze_deg = gaze_deg, .openness = left_openness})
        .copyTo(frame.colRange(shift_px + kEyeSpacingPx, shift_px + kEyeSpacingPx + 320));
    return detector.detectFeatures(frame);
  }

  Calibration calibrateEyes() {
    std::vector<TargetFrames> targets;
    for (const double y : {-10, 0, 10}) {
      for (const double x : {-17, 0, 17}) {
        targets.push_back({toScreenPx({x, y}), std::vector<FrameFeatures>(6)});
        for (FrameFeatures& frame : targets.back().frames) frame = detectEyes({x, y});
      }
    }
    Calibration calibration = Calibration::fromTargets(targets).value();
    detector.lockEyes(calibration);
    return calibration;
  }

  SimulatedEyeCamera left_camera{1};
  SimulatedEyeCamera right_camera{2};
  BinocularDetector detector;
};

TEST_F(BinocularDetectorTest, CarriesOnWithEitherEyeWithoutJump) {
  Calibration calibration = calibrateEyes();
  ASSERT_TRUE(calibration.isBinocular());
  const Point gaze_deg{6, -4};
  std::optional<Point> previous_px;
  for (const auto& [is_left_open, is_right_open] :
       {std::pair(true, true), {false, true}, {true, true}, {true, false}, {false, true}, {true, true}}) {
    TrackerSample sample;
    for (int i = 0; i < 8; ++i) {
      sample = calibration.computeSample(0, detectEyes(gaze_deg, is_left_open ? 1 : 0, is_right_open ? 1 : 0));
      const Point gaze_px = sample[Eye::Mean].position.value();
      EXPECT_LT(distance(gaze_px, toScreenPx(gaze_deg)), 20);
      EXPECT_LT(distance(gaze_px, previous_px.value_or(gaze_px)), 15);
      previous_px = gaze_px;
    }
    EXPECT_EQ(sample[Eye::Left].position.has_value(), is_left_open);
    EXPECT_EQ(sample[Eye::Right].position.has_value(), is_right_open);
  }
}

TEST_F(BinocularDetectorTest, RetainsOrderAfterHeadMovesByOneBaselineDuringBlink) {
  (void)calibrateEyes();
  const FrameFeatures before = detectEyes({});
  for (int i = 0; i < 5; ++i) (void)detectEyes({}, 0, 0);
  FrameFeatures after;
  for (int i = 0; i < 12; ++i) after = detectEyes({}, 1, 1, kEyeSpacingPx);
  EXPECT_NEAR(after.first.pupil.value().centre.x, before.first.pupil.value().centre.x + kEyeSpacingPx, 1);
  EXPECT_NEAR(after.second.value().pupil.value().centre.x, before.second.value().pupil.value().centre.x + kEyeSpacingPx,
              1);
}

TEST_F(BinocularDetectorTest, LosesSingleEyeMidwayBetweenKnownPositions) {
  (void)calibrateEyes();
  for (int i = 0; i < 12; ++i) {
    const FrameFeatures frame = detectEyes({}, 0, 1, kEyeSpacingPx / 2);
    EXPECT_FALSE(frame.first.pupil || frame.second.value().pupil);
  }
}

TEST_F(BinocularDetectorTest, ReportsNoSecondEyeIfOnlyOneIsVisible) {
  for (int i = 0; i < 40; ++i) {
    const FrameFeatures frame = detectEyes({}, 0);
    EXPECT_TRUE(frame.first.pupil);
    EXPECT_FALSE(frame.second);
  }
}

}  // namespace
}  // namespace gazewright::tracker
