#include "tracker/calibration/measurement_filter.h"

#include <gtest/gtest.h>

#include <cmath>
#include <optional>

#include "core/base/random.h"

namespace gazewright::tracker {
namespace {

constexpr double kFilterSpreadPx = 10;

// A rotation moves the glints and the pupil offset equally; `error_px` displaces the pupil alone.
EyeMeasurement makeMeasurement(double rotation_px, double error_px = 0) {
  return {{rotation_px + error_px, 3}, {100 + rotation_px, 80}, 0, 40};
}

TEST(MeasurementFilter, LosesPupilJumpThatGlintsDoNotShare) {
  MeasurementFilter filter(kFilterSpreadPx);
  EXPECT_TRUE(filter.filterMeasurement(makeMeasurement(0)));
  EXPECT_FALSE(filter.filterMeasurement(makeMeasurement(0, 3)));
  EXPECT_EQ(filter.filterMeasurement(makeMeasurement(0)).value().pupil_offset, (Point{0, 3}));
}

TEST(MeasurementFilter, AcceptsPersistentJumpAfterThreeFrames) {
  MeasurementFilter filter(kFilterSpreadPx);
  EXPECT_TRUE(filter.filterMeasurement(makeMeasurement(0)));
  for (int i = 0; i < 3; ++i) EXPECT_FALSE(filter.filterMeasurement(makeMeasurement(0, 3)));
  EXPECT_EQ(filter.filterMeasurement(makeMeasurement(0, 3)).value().pupil_offset, (Point{3, 3}));
}

TEST(MeasurementFilter, RejectsJumpWithOtherDiameterForEightFrames) {
  MeasurementFilter filter(kFilterSpreadPx);
  EXPECT_TRUE(filter.filterMeasurement(makeMeasurement(0)));
  EyeMeasurement occluded = makeMeasurement(0, 3);
  occluded.pupil_diameter = 33;
  for (int i = 0; i < 8; ++i) EXPECT_FALSE(filter.filterMeasurement(occluded));
  EXPECT_TRUE(filter.filterMeasurement(occluded));
}

TEST(MeasurementFilter, IsStricterAfterFrameWithoutPupil) {
  for (const bool has_gap : {false, true}) {
    MeasurementFilter filter(kFilterSpreadPx);
    EXPECT_TRUE(filter.filterMeasurement(makeMeasurement(0)));
    if (has_gap) filter.skipFrame();
    EXPECT_EQ(filter.filterMeasurement(makeMeasurement(0, 1.2)).has_value(), !has_gap);
  }
}

TEST(MeasurementFilter, PassesSaccadeOfEyeWhoseGlintsMoveLittle) {
  MeasurementFilter filter(kFilterSpreadPx);
  EXPECT_TRUE(filter.filterMeasurement(makeMeasurement(0)));
  // The pupil offset changes by 1.8 times the glints' step.
  EXPECT_EQ(filter.filterMeasurement(makeMeasurement(6, 4.8)).value().pupil_offset, (Point{6 + 4.8, 3}));
}

TEST(MeasurementFilter, FollowsEndOfSaccadeButRejectsSameStepDuringFixation) {
  for (const double saccade_px : {0, 6, 12}) {
    MeasurementFilter filter(kFilterSpreadPx);
    EXPECT_TRUE(filter.filterMeasurement(makeMeasurement(0)));
    EXPECT_TRUE(filter.filterMeasurement(makeMeasurement(saccade_px)));
    const std::optional<EyeMeasurement> result = filter.filterMeasurement(makeMeasurement(saccade_px, 2));
    ASSERT_EQ(result.has_value(), saccade_px > 0);
    EXPECT_NEAR(result.value_or(makeMeasurement(0, 2)).pupil_offset.x, saccade_px + 2, 0.4);
  }
}

TEST(MeasurementFilter, LosesImpreciseMeasurementOnlyAfterFrameWithoutPupil) {
  for (const bool has_gap : {false, true}) {
    MeasurementFilter filter(kFilterSpreadPx);
    EXPECT_TRUE(filter.filterMeasurement(makeMeasurement(0)));
    if (has_gap) filter.skipFrame();
    // The prediction's SD is 2.4 px after the translation, and the measurement's is 1.5 px, which gives 1.27 px.
    EyeMeasurement occluded = makeMeasurement(0);
    occluded.glint_centre.x += 4;
    occluded.pupil_diameter -= 3;
    EXPECT_EQ(filter.filterMeasurement(occluded).has_value(), !has_gap);
    EXPECT_TRUE(filter.filterMeasurement(occluded));
  }
}

TEST(MeasurementFilter, AttenuatesNoiseButPassesSaccadesUnchanged) {
  MeasurementFilter filter(kFilterSpreadPx);
  Random random(1);
  double input_squared_sum = 0;
  double output_squared_sum = 0;
  for (const double rotation_px : {0, 3, -8, -5, 12}) {
    EXPECT_NEAR(filter.filterMeasurement(makeMeasurement(rotation_px)).value().pupil_offset.x, rotation_px, 1e-9);
    for (int i = 0; i < 50; ++i) {
      const double error_px = random.sampleUniform(-0.8, 0.8);
      input_squared_sum += square(error_px);
      output_squared_sum +=
          square(filter.filterMeasurement(makeMeasurement(rotation_px, error_px)).value().pupil_offset.x - rotation_px);
    }
  }
  EXPECT_LT(output_squared_sum, 0.4 * input_squared_sum);
}

TEST(MeasurementFilter, DoesNotDelaySmallMovementsOfCleanSignal) {
  MeasurementFilter filter(kFilterSpreadPx);
  for (int i = 0; i < 100; ++i) {
    const double rotation_px = 0.02 * i + (i >= 50 ? 0.3 : 0);  // Pursuit and a microsaccade.
    EXPECT_NEAR(filter.filterMeasurement(makeMeasurement(rotation_px)).value().pupil_offset.x, rotation_px, 1e-9);
  }
}

}  // namespace
}  // namespace gazewright::tracker
