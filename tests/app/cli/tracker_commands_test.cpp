#include <gmock/gmock.h>

#include <format>

#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tracker/synthetic_eye/simulated_camera.h"

namespace gazewright::app {
namespace {

// Runs `pupil` and `gaze` on videos of a synthetic eye, whose pupil outline and gaze direction are known.
class TrackerCommandTest : public testing::Test {
 protected:
  static constexpr double kScreenDistancePx = 2200;  // 38 px per degree at the centre.

  static Point toScreenPx(Point gaze_deg) {
    return Point{960, 540} +
           Point{std::tan(toRadians(gaze_deg.x)), std::tan(toRadians(gaze_deg.y))} * kScreenDistancePx;
  }

  static Point parsePosition(const CsvRows::value_type& row) {
    return {std::stod(row.at("x_px")), std::stod(row.at("y_px"))};
  }

  Path writeVideo(const Path& name, std::span<const tracker::EyePose> frame_poses) {
    std::string bytes = "YUV4MPEG2 W320 H240 F60:1 Ip A1:1 Cmono\n";
    for (const tracker::EyePose& pose : frame_poses) {
      const tracker::GreyImage frame = camera.renderFrame(pose);
      bytes.append("FRAME\n").append(frame.begin(), frame.end());
    }
    return temp_directory.writeFile(name, bytes);
  }

  TemporaryDirectory temp_directory;
  tracker::SimulatedEyeCamera camera{1};
  // The last frame is a blink.
  const std::vector<tracker::EyePose> poses{
      {{-12, 4}}, {{9, -7}, {6, -3}}, {.gaze_deg = {3, 6}, .pupil_mm = 4.5}, {.openness = 0}};
  const Path video = writeVideo("eye.y4m", poses);
};

TEST_F(TrackerCommandTest, PupilPrintsGroundTruthEllipses) {
  for (const char* option : {"--stills", "--glints"}) {
    SCOPED_TRACE(option);
    const CsvRows rows = runAndParseTable({"pupil", video, option});
    ASSERT_EQ(rows.size(), 4);
    for (int frame = 0; frame < 3; ++frame) {
      const Ellipse expected = camera.projectPupil(poses[frame]);
      EXPECT_EQ(rows[frame].at("file"), video);
      EXPECT_EQ(rows[frame].at("frame"), std::to_string(frame));
      EXPECT_LT(distance(parsePosition(rows[frame]), expected.centre), 0.3);
      EXPECT_NEAR(std::stod(rows[frame].at("major_px")), expected.major, 0.6);
      EXPECT_NEAR(std::stod(rows[frame].at("minor_px")), expected.minor, 0.6);
      EXPECT_GT(std::stod(rows[frame].at("confidence")), 0.9);
    }
    EXPECT_EQ(rows[3].at("x_px"), "");
  }
}

TEST_F(TrackerCommandTest, GazePrintsFixatedScreenPositions) {
  std::vector<tracker::EyePose> calibration_poses;
  std::string table = "file,frame,target_x,target_y\n";
  for (const double y_deg : {-10, 0, 10}) {
    for (const double x_deg : {-17, 0, 17}) {
      const auto [x_px, y_px] = toScreenPx({x_deg, y_deg});
      for (int repetition = 0; repetition < 8; ++repetition) {
        table += std::format("calibration.y4m,{},{},{}\n", calibration_poses.size(), x_px, y_px);
        calibration_poses.push_back({{x_deg, y_deg}});
      }
    }
  }
  writeVideo("calibration.y4m", calibration_poses);
  const CsvRows rows =
      runAndParseTable({"gaze", video, "--calibration", temp_directory.writeFile("table.csv", table),
                        "--camera-distance-mm", std::to_string(camera.getCameraDistanceMm()), "--distance-mm", "600"});
  ASSERT_EQ(rows.size(), 4);
  for (int frame = 0; frame < 3; ++frame) {
    const Point expected_px = toScreenPx(poses[frame].gaze_deg) + poses[frame].head_mm * (kScreenDistancePx / 600);
    EXPECT_LT(distance(parsePosition(rows[frame]), expected_px), 15) << frame;
  }
  EXPECT_EQ(rows[3].at("x_px"), "");
}

}  // namespace
}  // namespace gazewright::app
