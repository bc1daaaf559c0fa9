#include "core/study/trial_quality.h"

#include <gmock/gmock.h>

#include "core/study/corrections.h"

namespace gazewright::inline core {
namespace {

// One pixel is one millimetre, and the centre is at 500,500. The presentation lasts from 1000 to 2000 ms.
Session makeOneTrialSession() {
  Session session;
  session.record.header.settings.screen = ScreenGeometry{{1001, 1001}, 1001, 1001, 1000};
  session.record.header.plan = {{1}};
  session.record.trials = {
      {.number = 1,
       .status = TrialStatus::Complete,
       .presentations = {{.placement = {0, 0, {1001, 1001}, {1001, 1001}}, .onset_ms = 1000, .offset_ms = 2000}}}};
  return session;
}

TEST(TrialQuality, DriftAndItsRuleFollowRecalibratedGaze) {
  Session session = makeOneTrialSession();
  session.record.trials[0].drift = DriftCheck{{500, 1000}, {20, 0}};
  const std::vector<ExclusionRule> rules{{QualityMeasure::Drift, 1, "drift"}};
  // atan(0.01), and atan(0.04), which exceeds max_drift_deg.
  for (const auto& [offset_px, expected_deg] : {std::pair(10.0, 0.5729), std::pair(40.0, 2.2906)}) {
    std::vector<GazeSample> gaze;
    gaze.reserve(200);
    for (int index = 0; index < 200; ++index) gaze.push_back({10.0 * index, Point{500 + offset_px, 500}});
    session.parsed_viewings = deriveViewings(session.record, gaze, {});
    EXPECT_NEAR(measureQuality(session, session.parsed_viewings.at(0), QualityMeasure::Drift).value(), expected_deg,
                1e-4);
    EXPECT_EQ(correctViewings(session, rules, {}).at(0).exclusion.has_value(), expected_deg > 1);
  }
}

TEST(TrialQuality, AccuracyComesFromLatestImportedValidationOfAnalysedEye) {
  Session session = makeOneTrialSession();
  session.record.imported_validations = {
      {100, Eye::Left, 3}, {200, Eye::Left, 0.25}, {200, Eye::Right, 0.75}, {1500, Eye::Left, 9}};
  EXPECT_EQ(measureQuality(session, {}, QualityMeasure::Accuracy), 0.5);
  session.eye = Eye::Left;
  EXPECT_EQ(measureQuality(session, {}, QualityMeasure::Accuracy), 0.25);
}

TEST(DeriveViewings, EyeSettingSelectsImportedFixations) {
  SessionRecord record = makeOneTrialSession().record;
  record.header.uses_vendor_fixations = true;
  record.header.eye = Eye::Left;
  record.trials[0].presentations[0].imported_fixations = {{{1, 2}}};
  record.trials[0].presentations[0].other_eye_fixations[Eye::Right] = {{{3, 4}}};
  EXPECT_EQ(deriveViewings(record, {}, {}).at(0).fixations.at(0).position_px, (Point{1, 2}));
  EXPECT_EQ(deriveViewings(record, {}, {.eye = Eye::Right}).at(0).fixations.at(0).position_px, (Point{3, 4}));
}

}  // namespace
}  // namespace gazewright::inline core
