#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <opencv2/core.hpp>

#include "core/base/file_descriptor.h"
#include "tests/support/files.h"
#include "tests/tracker/sources/source_reader.h"
#include "tracker/cameras/camera_setup.h"
#include "tracker/cameras/camera_stream.h"
#include "tracker/cameras/v4l2_camera.h"
#include "tracker/sources/camera_source.h"

namespace gazewright::tracker {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// Reads the control `name` of /dev/video0, or sets it to `value`, as another process would.
int accessControl(std::string_view name, std::optional<int> value = {}) {
  const FileDescriptor device(open("/dev/video0", O_RDWR));
  for (v4l2_queryctrl query{.id = V4L2_CTRL_FLAG_NEXT_CTRL}; ioctl(device.get(), VIDIOC_QUERYCTRL, &query) == 0;
       query.id |= V4L2_CTRL_FLAG_NEXT_CTRL) {
    if (name != reinterpret_cast<const char*>(query.name)) continue;
    v4l2_control control{query.id, value.value_or(0)};
    EXPECT_EQ(ioctl(device.get(), value ? VIDIOC_S_CTRL : VIDIOC_G_CTRL, &control), 0) << name;
    return control.value;
  }
  throw Error("vivid has no control \"{}\"", name);
}

// The emulated processor is slow, so the mode and the region are small.
struct Vivid : testing::Test {
  CameraSettings settings{.width_px = 320, .height_px = 180, .rate_hz = 15};

  void SetUp() override {
    if (!std::getenv("GAZEWRIGHT_VIVID")) GTEST_SKIP() << "is run by tests/tracker/vivid/run";
    for (const char* name :
         {"Percentage of Dropped Buffers", "Wrap Timestamp", "Wrap Sequence Number", "OSD Text Mode", "Test Pattern"}) {
      accessControl(name, 0);
    }
  }

  SourceReader openSource() { return {openCameraSource("camera:0", settings)}; }
};

CameraFrame readNextFrame(CameraStream& stream) { return stream.readFrame(10s).value(); }

TEST_F(Vivid, ListedSourcesCanBeOpened) {
  const std::vector<CameraDevice> devices = listCameras();
  ASSERT_EQ(devices.size(), 2);
  EXPECT_EQ(devices[0].alias, "camera:0");
  EXPECT_EQ(devices[0].error_message, "");
  EXPECT_THAT(devices[0].modes, testing::Contains(CameraMode{PixelFormat::Grey, {320, 180}, 60}));
  EXPECT_EQ(devices[1].source, "camera:vivid.0-vivid001vidcap");
  const auto source = openCameraSource(devices[1].source, settings);
  EXPECT_THAT(listCameras()[1].error_message, HasSubstr("/dev/video1 is busy"));
  EXPECT_EQ(listCameras()[0].error_message, "");
}

TEST_F(Vivid, CapturesEachFormatWithKernelTimestamps) {
  settings.rate_hz = 60;
  for (const PixelFormat format : {PixelFormat::Grey, PixelFormat::Yuyv, PixelFormat::Uyvy, PixelFormat::Nv12,
                                   PixelFormat::Y10, PixelFormat::Y16}) {
    settings.format = format;
    CameraStream stream(openV4l2Camera("/dev/video0"), settings, {});
    const CameraFrame first = readNextFrame(stream);
    ASSERT_EQ(first.image.size(), cv::Size(320, 180));
    // Eight bars, each darker than the one before.
    for (int bar = 1; bar < 8; ++bar) EXPECT_LT(first.image(170, 40 * bar + 20), first.image(170, 40 * bar - 20));
    // A queued frame retains its capture timestamp.
    std::this_thread::sleep_for(400ms);
    const CameraFrame second = readNextFrame(stream);
    EXPECT_GT(getMonotonicMs() - second.time_ms, 200);
    EXPECT_NEAR(second.time_ms - first.time_ms, (second.sequence - first.sequence) * 1000.0 / 60, 1);
  }
}

TEST_F(Vivid, OpenErrorsIncludeRemedy) {
  EXPECT_ERROR(openCameraSource("camera:7", settings), "is not connected");
  EXPECT_ERROR(openCameraSource("camera:0", {.rate_hz = 240}), "fastest modes are grey 320 x 180 at 60 Hz");
  EXPECT_ERROR(openCameraSource("camera:0", {.rate_hz = 15, .exposure_ms = 2}), "does not support setting exposure_ms");
  EXPECT_ERROR(openCameraSource("camera:0", {.rate_hz = 15, .gain = 999}), "supports 0 to 255");
  ASSERT_EQ(seteuid(65534), 0);
  EXPECT_ERROR(openCameraSource("camera:0", settings), "usermod -aG video");
  ASSERT_EQ(seteuid(0), 0);
  const SourceReader first = openSource();
  EXPECT_ERROR(openSource(), "is busy. Close the program");
}

TEST_F(Vivid, CorruptFrameIsEmpty) {
  CameraStream stream(openV4l2Camera("/dev/video0"), settings, {});
  accessControl("Inject V4L2_BUF_FLAG_ERROR", 1);
  int corrupt_count = 0;
  for (int count = 0; count < 40; ++count) corrupt_count += readNextFrame(stream).image.empty() ? 1 : 0;
  EXPECT_EQ(corrupt_count, 1);
}

TEST_F(Vivid, DroppedFramesGiveGapsAndAlarm) {
  accessControl("Wrap Sequence Number", 1);
  accessControl("Percentage of Dropped Buffers", 50);
  SourceReader reader = openSource();
  ASSERT_TRUE(reader.waitForAlarm("rate has fallen"));
  ASSERT_TRUE(reader.waitForMoreSamples(140));  // The counter wraps after 128.
  EXPECT_NEAR(static_cast<double>(reader.source->getStatus().dropped_count) / reader.samples.size(), 0.5, 0.25);
  const double span_ms = reader.samples.back().gaze.time_ms - reader.samples.front().gaze.time_ms;
  EXPECT_NEAR(span_ms / (reader.samples.size() - 1), 1000.0 / 15, 1);
  EXPECT_TRUE(reader.hasIncreasingTimestamps());
}

TEST_F(Vivid, FrozenImageRaisesAlarm) {
  SourceReader reader = openSource();
  ASSERT_TRUE(reader.waitForMoreSamples(5));
  accessControl("OSD Text Mode", 2);  // Hides the on-screen clock.
  EXPECT_TRUE(reader.waitForAlarm("frozen"));
}

TEST_F(Vivid, ConvertsTimestampsFromAnotherClock) {
  accessControl("Wrap Timestamp", 1);
  SourceReader reader = openSource();
  ASSERT_TRUE(reader.waitForAlarm("timestamps jumped"));
  ASSERT_TRUE(reader.waitForMoreSamples(30));
  EXPECT_NEAR(reader.samples.back().gaze.time_ms, getMonotonicMs(), 3000);
  EXPECT_LT(reader.source->getStatus().dropped_count, 10);
  EXPECT_TRUE(reader.hasIncreasingTimestamps());
}

TEST_F(Vivid, RestoresGainAfterReconnection) {
  accessControl("Gain, Automatic", 1);
  settings.gain = 42;
  SourceReader reader = openSource();
  reader.source->getStatus().camera_setup->endSetup();
  ASSERT_TRUE(reader.waitForStatus([](const SourceStatus& status) { return status.locked_camera.has_value(); }));
  EXPECT_EQ(accessControl("Gain, Automatic"), 0);
  EXPECT_EQ(accessControl("Gain"), 42);
  accessControl("Gain", 7);
  {
    const FileDescriptor open_device(
        open("/dev/video0", O_RDWR));  // vivid reconnects when its last descriptor is closed.
    accessControl("Disconnect", 1);
    ASSERT_TRUE(reader.waitForConnectionState(false));
    EXPECT_THAT(reader.source->getStatus().alarm, HasSubstr("/dev/video0 is disconnected"));
    ASSERT_TRUE(reader.waitForMoreSamples(10));
  }
  ASSERT_TRUE(reader.waitForConnectionState(true));
  EXPECT_EQ(accessControl("Gain"), 42);
  EXPECT_TRUE(reader.hasIncreasingTimestamps());
}

}  // namespace
}  // namespace gazewright::tracker
