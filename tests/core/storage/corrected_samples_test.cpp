#include <gmock/gmock.h>

#include <optional>
#include <vector>

#include "core/storage/gaze_correction.h"
#include "core/storage/session_file.h"
#include "core/storage/study_files.h"
#include "core/storage/study_loader.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::inline core {
namespace {

// A session of 100 samples at 100 Hz, in blocks of 40, 40 and 20. The left eye is at (100, 200) and the right at
// (300, 200). Its tracker corrections are offsets: from 200 ms, (10, 0) on the left and (0, 20) on the right; from
// 700 ms, (-4, 0) on the left only.
class CorrectedSamples : public testing::Test {
 protected:
  CorrectedSamples() {
    record.header.settings = readSettings(layout);
    record.header.plan = readTrials(layout);
    record.attempts = {makeOffsetAttempt(200, {10, 0}, {0, 20}), makeOffsetAttempt(700, {-4, 0}, {0, 0})};
    SessionFile file(SessionFile::create(layout.getSessionsDirectory(), record), SessionFile::Mode::Append);
    file.appendBatch({.samples = makeSamples(0, 40, {100, 200}, {300, 200})});
    file.appendBatch({.samples = makeSamples(40, 80, {100, 200}, {300, 200})});
    file.appendBatch({.samples = makeSamples(80, 100, {100, 200}, {300, 200})});
  }

  static CalibrationAttempt makeOffsetAttempt(double from_ms, Point left_offset_px, Point right_offset_px) {
    TrackerCorrection correction{.from_ms = from_ms, .screen_px = {1366, 768}};
    correction.coefficients[1].push_back(left_offset_px);
    correction.coefficients[2].push_back(right_offset_px);
    return {.is_accepted = true, .correction = correction};
  }

  static std::vector<TrackerSample> makeSamples(int first_index, int end_index, Point left_px, Point right_px) {
    std::vector<TrackerSample> samples;
    samples.reserve(end_index - first_index);
    for (int index = first_index; index < end_index; ++index) {
      TrackerSample& sample = samples.emplace_back(TrackerSample{10.0 * index});
      sample[Eye::Left].position = left_px;
      sample[Eye::Right].position = right_px;
    }
    return samples;
  }

  // Expects the positions of sample `index` from both `loadSamples` and `loadGaze`.
  void expectPositions(std::size_t index, Point left_px, Point right_px) const {
    for (const Eye eye : {Eye::Left, Eye::Right}) {
      const Study study = loadStudy(layout.root, {}, eye);
      const Point expected_px = eye == Eye::Left ? left_px : right_px;
      EXPECT_EQ(loadSamples(study, study.sessions.at(0)).at(index)[eye].position, expected_px) << index;
      EXPECT_EQ(loadGaze(study, study.sessions.at(0)).at(index).position_px, expected_px) << index;
    }
  }

  TemporaryDirectory directory;
  StudyLayout layout = writeShortStudy(directory / "study", {.trial_count = 1, .image_px = {60, 40}});
  SessionRecord record{makeSessionHeader("s1", 1, {SourceKind::Mouse})};
};

TEST_F(CorrectedSamples, TrackerCorrectionAppliesToEachEyeUntilTheNext) {
  expectPositions(19, {100, 200}, {300, 200});
  expectPositions(20, {110, 200}, {300, 220});
  expectPositions(69, {110, 200}, {300, 220});
  expectPositions(70, {96, 200}, {300, 200});
}

TEST_F(CorrectedSamples, RecalibrationReplacesLeadingSamplesOfEachEyeAcrossBlocks) {
  GazeCorrection correction{.reason = "refit", .samples = makeSamples(0, 40, {50, 60}, {70, 80})};
  correction.samples.append_range(makeSamples(40, 50, {51, 61}, {71, 81}));
  correction.gaze = {GazeSample{.time_ms = 0, .position_px = Point{1, 1}}};  // Ignored, because `samples` is set.
  writeGazeCorrection(layout, record.header.uuid, correction);
  expectPositions(0, {50, 60}, {70, 80});
  expectPositions(49, {51, 61}, {71, 81});
  expectPositions(50, {110, 200}, {300, 220});
  EXPECT_EQ(loadStudy(layout.root).sessions.at(0).correction_reason, "refit");

  writeGazeCorrection(layout, record.header.uuid, std::nullopt);
  expectPositions(0, {100, 200}, {300, 200});
}

}  // namespace
}  // namespace gazewright::inline core
