#include "tracker/sources/open_gaze_calibration.h"

#include <gmock/gmock.h>

#include <array>
#include <vector>

namespace gazewright::tracker {
namespace {

struct OpenGazeCalibrationTest : testing::Test {
  using State = DeviceCalibration::State;

  OpenGazeCalibration calibration{{1000, 500}};

  void SetUp() override { calibration.startCalibration(std::array{Point{99.5, 49.5}, Point{499.5, 249.5}}, 1500); }

  // Delivers `reply`, acknowledges each request, and returns the requests.
  std::string exchangeAll(double now_ms, const std::string& reply = "") {
    std::string requests;
    for (std::string request = calibration.exchangeMessages({&reply, 1}, now_ms); !request.empty();) {
      requests += request;
      EXPECT_EQ(calibration.exchangeMessages({}, now_ms), "");
      request = calibration.exchangeMessages(std::array{"<ACK" + request.substr(4)}, now_ms);
    }
    return requests;
  }
};

constexpr const char* kStopRequests =
    "<SET ID=\"CALIBRATE_SHOW\" STATE=\"0\" />\r\n<SET ID=\"CALIBRATE_START\" STATE=\"0\" />\r\n";

TEST_F(OpenGazeCalibrationTest, ConfiguresHiddenCalibrationOneRequestAtATime) {
  EXPECT_EQ(exchangeAll(0),
            "<SET ID=\"CALIBRATE_TIMEOUT\" VALUE=\"1.500\" />\r\n"
            "<SET ID=\"CALIBRATE_DELAY\" VALUE=\"0.750\" />\r\n"
            "<SET ID=\"CALIBRATE_SHOW\" STATE=\"0\" />\r\n"
            "<SET ID=\"CALIBRATE_START\" STATE=\"0\" />\r\n"
            "<SET ID=\"CALIBRATE_CLEAR\" />\r\n"
            "<SET ID=\"SCREEN_SIZE\" X=\"0\" Y=\"0\" WIDTH=\"1000\" HEIGHT=\"500\" />\r\n"
            "<SET ID=\"CALIBRATE_ADDPOINT\" X=\"0.10000\" Y=\"0.10000\" />\r\n"
            "<SET ID=\"CALIBRATE_ADDPOINT\" X=\"0.50000\" Y=\"0.50000\" />\r\n"
            "<SET ID=\"CALIBRATE_SHOW\" STATE=\"0\" />\r\n"
            "<SET ID=\"CALIBRATE_START\" STATE=\"1\" />\r\n");
}

TEST_F(OpenGazeCalibrationTest, FollowsTimerIfServerReportsNoTargets) {
  exchangeAll(0);
  exchangeAll(2249);
  EXPECT_EQ(calibration.getCalibrationStatus().target_index, 0);
  exchangeAll(2251);
  EXPECT_EQ(calibration.getCalibrationStatus().target_index, 1);
  EXPECT_EQ(exchangeAll(4500, R"(<CAL ID="CALIB_RESULT" LV1="1" RV1="0" LV2="0" RV2="1" />)"), kStopRequests);
  EXPECT_EQ(calibration.getCalibrationStatus().state, State::Succeeded);
}

TEST_F(OpenGazeCalibrationTest, FollowsTargetsThatServerReports) {
  exchangeAll(0);
  exchangeAll(10, R"(<CAL ID="CALIB_START_PT" PT="1" />)");
  exchangeAll(3000, R"(<CAL ID="CALIB_RESULT_PT" PT="1" />)");
  exchangeAll(3000, R"(<CAL ID="CALIB_START_PT" PT="3" />)");
  EXPECT_EQ(calibration.getCalibrationStatus().target_index, 0);
  exchangeAll(3010, R"(<CAL ID="CALIB_START_PT" PT="2" />)");
  EXPECT_EQ(calibration.getCalibrationStatus().target_index, 1);
  exchangeAll(6000, R"(<CAL ID="CALIB_RESULT" LV1="1" RV1="1" LV2="0" RV2="0" />)");
  EXPECT_EQ(calibration.getCalibrationStatus().state, State::Failed);
}

TEST_F(OpenGazeCalibrationTest, CancellationStopsServer) {
  exchangeAll(0);
  calibration.cancelCalibration();
  EXPECT_EQ(exchangeAll(100), kStopRequests);
}

TEST_F(OpenGazeCalibrationTest, UnacknowledgedRequestIsRefusal) {
  EXPECT_NE(calibration.exchangeMessages({}, 0), "");
  EXPECT_EQ(calibration.exchangeMessages({}, 2001), "");
  EXPECT_EQ(calibration.getCalibrationStatus().state, State::Refused);
}

}  // namespace
}  // namespace gazewright::tracker
