#include <gmock/gmock.h>

#include <atomic>

#include "core/base/csv_reader.h"
#include "tests/support/files.h"
#include "tests/tracker/cameras/fake_usb_camera.h"
#include "tests/tracker/sources/source_reader.h"
#include "tracker/calibration/calibration.h"
#include "tracker/cameras/camera_setup.h"
#include "tracker/cameras/devices.h"
#include "tracker/sources/camera_source.h"
#include "tracker/synthetic_eye/simulated_camera.h"
#include "tracker/video/video_file.h"

namespace gazewright::tracker {
namespace {

using testing::HasSubstr;
using Fault = UsbCameraModel::Fault;
using enum UsbCameraModel::Register;

constexpr const char* kAlias = "usb:1234:abcd";

// Excludes the host's V4L2 cameras.
std::vector<CameraDevice> listFakeUsbCameras() {
  std::vector<CameraDevice> devices = listCameras();
  std::erase_if(devices, [](const CameraDevice& device) { return device.alias != kAlias; });
  return devices;
}

struct UsbCameraTest : testing::Test {
  SimulatedEyeCamera eye{1};
  FakeUsbCamera camera{"SN 01", 1, renderFrames({})};
  CameraSettings settings{.rate_hz = 120};
  SourceReader reader;

  std::vector<GreyImage> renderFrames(Point gaze_deg) {
    return {eye.renderFrame({gaze_deg}), eye.renderFrame({gaze_deg})};
  }

  void openSource() {
    reader = {};
    reader.source = openCameraSource(kAlias, settings);
  }

  bool waitForPupil() {
    return reader.waitForStatus([](const SourceStatus& status) { return status.eye.pupil.has_value(); });
  }

  // Rotates the eye to `gaze_deg` and returns the samples captured afterwards.
  std::vector<SourceSample> recordFixation(Point gaze_deg) {
    const std::vector<GreyImage> frames = renderFrames(gaze_deg);
    camera->frames = frames;
    const double settled_ms = getMonotonicMs() + 30;
    std::vector<SourceSample> settled_samples;
    EXPECT_TRUE(reader.waitForStatus([&](const SourceStatus&) {
      settled_samples.clear();
      std::ranges::copy_if(reader.samples, std::back_inserter(settled_samples), [&](const SourceSample& sample) {
        return sample.gaze.time_ms > settled_ms && sample.eye->first.pupil;
      });
      return settled_samples.size() >= 12;
    }));
    return settled_samples;
  }
};

TEST_F(UsbCameraTest, ListsModesWithoutDetachingDriver) {
  const std::vector<CameraDevice> devices = listFakeUsbCameras();
  ASSERT_EQ(devices.size(), 1);
  EXPECT_EQ(devices[0].source, "usb:1234:abcd:SN01");
  EXPECT_EQ(devices[0].name, "Fake eye camera");
  EXPECT_EQ(devices[0].error_message, "");
  ASSERT_EQ(devices[0].modes.size(), 15);
  EXPECT_EQ(devices[0].modes[4], (CameraMode{PixelFormat::Yuyv, {320, 240}, 1e7 / 166'666}));
  EXPECT_EQ(camera->detach_count, 0);
}

TEST_F(UsbCameraTest, DistinguishesEqualSerialNumbersByPort) {
  const FakeUsbCamera duplicate("SN 01", 4, renderFrames({}));
  EXPECT_EQ(listFakeUsbCameras().at(1).source, "usb:1234:abcd:port-99-4");
  EXPECT_ERROR(openSource(), "Choose one of: usb:1234:abcd:port-99-1, usb:1234:abcd:port-99-4");
  reader.source = openCameraSource("usb:1234:ABCD:port-99-4", settings);
  duplicate.disconnectFromBus();
  ASSERT_TRUE(reader.waitForAlarm("is not connected"));
  EXPECT_EQ(camera->detach_count, 0);
}

TEST_F(UsbCameraTest, RetainsPortSourceAfterReconnection) {
  const FakeUsbCamera duplicate("SN 01", 4, renderFrames({}));
  reader.source = openCameraSource("usb:1234:abcd:port-99-4", settings);
  camera.disconnectFromBus();
  duplicate.disconnectFromBus();
  ASSERT_TRUE(reader.waitForConnectionState(false));
  duplicate->connectToBus();
  ASSERT_TRUE(reader.waitForConnectionState(true));
  duplicate.disconnectFromBus();
  camera->connectToBus();
  ASSERT_TRUE(reader.waitForAlarm("port-99-4 is not connected"));
  EXPECT_EQ(camera->detach_count, 0);
}

TEST_F(UsbCameraTest, OpenErrorsIncludeRemedy) {
  EXPECT_ERROR(openCameraSource("usb:1234:0001", settings), "is not connected");
  EXPECT_ERROR(openCameraSource("webcam", settings), "expected camera:N, usb:VID:PID");
  EXPECT_ERROR(openCameraSource(kAlias, {.rate_hz = 400}), "fastest modes are grey 320 x 240 at 120 Hz");
  EXPECT_ERROR(openCameraSource(kAlias, {.gain = 5000}), "gain is 5000, but this camera supports 1 to 1000");
  camera->is_claimed_by_other_process = true;
  EXPECT_ERROR(openSource(), "is busy. Close the program");
  EXPECT_THAT(listFakeUsbCameras().at(0).error_message, HasSubstr("is busy"));
  camera->is_access_denied = true;
  EXPECT_ERROR(openCameraSource("usb:1234:abcd:SN01", settings), "/etc/udev/rules.d");
  EXPECT_THAT(listFakeUsbCameras().at(0).error_message, HasSubstr("denied"));
}

TEST_F(UsbCameraTest, PredictsModeWithoutDetachingDriver) {
  EXPECT_EQ(predictCameraMode(kAlias, {.rate_hz = 75}), (CameraMode{PixelFormat::Grey, {320, 240}, 1e7 / 83'333}));
  EXPECT_ERROR(predictCameraMode(kAlias, {.rate_hz = 200}), "rate_hz of at least 200");
  EXPECT_EQ(camera->detach_count, 0);
}

TEST_F(UsbCameraTest, RejectsModeThatCameraSubstitutes) {
  camera->forced_interval_100ns = 333'333;
  EXPECT_ERROR(openSource(), "selected grey 320 x 240 at 30 Hz, expected grey 320 x 240 at 120 Hz");
}

TEST_F(UsbCameraTest, UnsupportedUvcVersionSuggestsV4l2Source) {
  camera->uvc_version = 0x150;
  EXPECT_ERROR(openSource(), "Use its camera: source");
}

TEST_F(UsbCameraTest, ReportsPupilInRegionCoordinatesForEachFormat) {
  settings.region_left_px = 16;
  settings.region_top_px = 8;
  for (const PixelFormat format :
       {PixelFormat::Grey, PixelFormat::Yuyv, PixelFormat::Uyvy, PixelFormat::Y16, PixelFormat::Mjpeg}) {
    settings.format = format;
    openSource();
    ASSERT_TRUE(waitForPupil());
    EXPECT_EQ(reader.source->getStatus().eye_image.size(), QSize(304, 232));
    EXPECT_LT(distance(recordFixation({}).back().eye->first.pupil->centre + Point{16, 8}, eye.projectPupil({}).centre),
              1);
  }
}

TEST_F(UsbCameraTest, CountsCorruptPayloadsAsDropped) {
  for (const PixelFormat format : {PixelFormat::Grey, PixelFormat::Mjpeg}) {
    settings.format = format;
    openSource();
    ASSERT_TRUE(reader.waitForMoreSamples(3));
    const std::size_t initial_dropped_count = reader.source->getStatus().dropped_count;
    camera->faults = {Fault::ErrorBit, Fault::None, Fault::LostPayload, Fault::None, Fault::BadHeader};
    ASSERT_TRUE(reader.waitForStatus(
        [&](const SourceStatus& status) { return status.dropped_count >= initial_dropped_count + 3; }));
    EXPECT_GE(std::ranges::count(reader.samples, std::optional(FrameFeatures()), &SourceSample::eye), 3);
    EXPECT_FALSE(recordFixation({}).empty());
    EXPECT_TRUE(reader.hasIncreasingTimestamps());
  }
}

TEST_F(UsbCameraTest, FrozenImageRaisesAlarmAndGivesNoPupil) {
  openSource();
  ASSERT_TRUE(waitForPupil());
  camera->is_frozen = true;
  ASSERT_TRUE(reader.waitForAlarm("frozen"));
  EXPECT_FALSE(reader.samples.back().eye->first.pupil);
}

TEST_F(UsbCameraTest, RestoresControlsAndCalibrationOnAnotherPort) {
  camera->registers[AutoExposure] = 8;
  camera->registers[AutoFocus] = 1;
  camera->registers[Focus] = 77;
  settings.gain = 40;
  settings.exposure_ms = 0.3;  // Too short for the response test, which the fake's constant frames would fail.
  openSource();
  reader.source->getStatus().camera_setup->endSetup();
  ASSERT_TRUE(reader.waitForStatus([](const SourceStatus& status) { return status.locked_camera.has_value(); }));
  EXPECT_EQ(formatLockedCamera(*reader.source->getStatus().locked_camera),
            "grey 320 x 240 at 120 Hz, exposure 0.3 ms, gain 40, focus 77");
  const auto expect_lock = [&] {
    EXPECT_EQ(camera.getRegister(AutoExposure), 1);
    EXPECT_EQ(camera.getRegister(AutoFocus), 0);
    EXPECT_EQ(camera.getRegister(Exposure), 3);
    EXPECT_EQ(camera.getRegister(Focus), 77);
    EXPECT_EQ(camera.getRegister(Gain), 40);
  };
  expect_lock();
  constexpr double kPxPerDegree = 40;
  std::vector<TargetFrames> targets;
  for (const Point gaze_deg : {Point{-8, -6}, Point{8, -6}, Point{0, 0}, Point{-8, 6}, Point{8, 6}}) {
    targets.push_back({gaze_deg * kPxPerDegree});
    for (const SourceSample& sample : recordFixation(gaze_deg)) targets.back().frames.push_back(*sample.eye);
  }
  ASSERT_TRUE(reader.source->fitCalibration(targets));

  camera.disconnectFromBus();
  ASSERT_TRUE(reader.waitForConnectionState(false));
  camera->port = 3;
  {
    const auto locked = camera.operator->();
    locked->connectToBus();
    locked->registers[AutoExposure] = 8;
  }
  ASSERT_TRUE(reader.waitForConnectionState(true));
  expect_lock();
  EXPECT_LT(distance(recordFixation({4, 3}).back().gaze.getEye(Eye::Mean).position.value(), Point{4, 3} * kPxPerDegree),
            kPxPerDegree);
  EXPECT_TRUE(reader.hasIncreasingTimestamps());
  reader = {};
  EXPECT_EQ(camera.getRegister(AutoExposure), 8);
}

TEST_F(UsbCameraTest, RecoversFromDisconnectionThatHangsLibuvc) {
  openSource();
  ASSERT_TRUE(reader.waitForMoreSamples(3));
  camera->disconnects_during_transfer = true;
  ASSERT_TRUE(reader.waitForConnectionState(false));
  camera->connectToBus();
  ASSERT_TRUE(reader.waitForConnectionState(true));
}

TEST_F(UsbCameraTest, RecordsVideoWithSessionTimestamps) {
  const TemporaryDirectory temporary_directory;
  openSource();
  constexpr double kOffsetMs = 1e6;
  reader.source->startVideoRecording(temporary_directory / "s1.v1", kOffsetMs);
  recordFixation({});
  reader.source.reset();

  CsvReader timestamp_csv(temporary_directory / "s1.v1.csv", {"time_ms"});
  ASSERT_TRUE(timestamp_csv.readRow());
  const double first_ms = timestamp_csv.getRequiredNumber(timestamp_csv.findColumn("time_ms")) - kOffsetMs;
  EXPECT_TRUE(std::ranges::any_of(
      reader.samples, [&](const SourceSample& sample) { return std::abs(sample.gaze.time_ms - first_ms) < 1e-3; }));
  VideoFile video(temporary_directory / "s1.v1.mjpeg");
  do {
    EXPECT_EQ(video.readFrame().value().image.size(), cv::Size(320, 240));
  } while (timestamp_csv.readRow());
  EXPECT_FALSE(video.readFrame());
}

TEST(DeviceWatcher, InvokesCallbackOnConnection) {
  std::atomic<int> change_count = 0;
  const DeviceWatcher watcher([&] { ++change_count; });
  const FakeUsbCamera camera("", 1);
  EXPECT_TRUE(waitUntil([&] { return change_count == 1; }));
  EXPECT_EQ(listFakeUsbCameras().at(0).source, "usb:1234:abcd:port-99-1");
}

}  // namespace
}  // namespace gazewright::tracker
