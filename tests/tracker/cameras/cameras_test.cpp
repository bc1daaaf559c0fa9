#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "core/base/csv_writer.h"
#include "core/base/random.h"
#include "tests/support/files.h"
#include "tests/tracker/sources/source_reader.h"
#include "tracker/cameras/modes.h"
#include "tracker/cameras/pixel_formats.h"
#include "tracker/cameras/uvc_descriptors.h"
#include "tracker/cameras/v4l2_devices.h"
#include "tracker/cameras/video_recorder.h"
#include "tracker/video/video_file.h"

namespace gazewright::tracker {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Bytes = std::vector<std::uint8_t>;
using enum PixelFormat;

GreyImage makeNoiseImage() {
  GreyImage image(48, 64);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, 100, 140);
  return image;
}

TEST(SelectMode, RanksByRateThenSizeThenFormat) {
  const std::vector<CameraMode> modes{{Grey, {640, 480}, 30},
                                      {Grey, {1920, 1080}, 60},
                                      {Mjpeg, {800, 600}, 60},
                                      {Yuyv, {800, 600}, 59.94},
                                      {Mjpeg, {192, 192}, 400}};
  EXPECT_EQ(selectMode(modes, {}), modes[3]);
  EXPECT_EQ(selectMode(modes, {.format = Mjpeg}), modes[2]);
  EXPECT_EQ(selectMode(modes, {.rate_hz = 400}), modes[4]);
  EXPECT_EQ(selectMode(modes, {.region_left_px = 700, .region_width_px = 200}), modes[1]);
  EXPECT_ERROR(selectMode(modes, {.width_px = 640}), "no mode with format any, width_px 640");
  EXPECT_ERROR(selectMode(modes, {.rate_hz = 400, .region_height_px = 193}), "exceeds the camera frame");
}

TEST(SelectMode, TakesSlowestModeThatReachesRate) {
  const std::vector<CameraMode> modes{{Yuyv, {640, 480}, 30},
                                      {Mjpeg, {640, 480}, 120},
                                      {Mjpeg, {1280, 800}, 100},
                                      {Mjpeg, {640, 400}, 100},
                                      {Y10, {640, 400}, 100}};
  EXPECT_EQ(selectMode(modes, {}), modes[4]);
  EXPECT_EQ(selectMode(modes, {.rate_hz = 110}), modes[1]);
  EXPECT_EQ(selectMode(modes, {.rate_hz = 25}), modes[0]);
  EXPECT_EQ(formatModeChoice(modes, {}), "Automatic: y10 640 x 400 at 100 Hz");
  EXPECT_EQ(findModeError(modes, {}), std::nullopt);
  EXPECT_THAT(findModeError(std::span(modes).first(1), {}).value(), HasSubstr("rate_hz of at least 60"));
  EXPECT_THAT(findModeError(modes, {.exposure_ms = 12}).value(), HasSubstr("must be at most 10, the frame period"));
}

TEST(DecodeFrame, ExtractsLuminanceFromEachUncompressedFormat) {
  const auto decode_bytes = [](PixelFormat format, const Bytes& bytes) {
    const GreyImage image = decodeFrame({.bytes = bytes}, {format, {2, 2}});
    return image.empty() ? Bytes() : Bytes(image.begin(), image.end());
  };
  EXPECT_THAT(decode_bytes(Uyvy, {90, 1, 91, 2, 92, 3, 93, 4}), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(decode_bytes(Nv12, {1, 2, 3, 4, 90, 91}), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(decode_bytes(Nv12, {1, 2, 3, 4, 90}), ElementsAre());
  EXPECT_THAT(decode_bytes(Y10, {0, 0, 4, 0, 0, 2, 255, 3}), ElementsAre(0, 1, 128, 255));
  EXPECT_THAT(decode_bytes(Y16, {0, 0, 1, 1, 128, 128, 255, 255}), ElementsAre(0, 1, 128, 255));
  EXPECT_THAT(decode_bytes(Y16, {0, 0, 1, 1, 128, 128, 255}), ElementsAre());
}

TEST(DecodeFrame, ScalesY16FromItsUsedBits) {
  const Bytes bytes{0, 0, 0xff, 0x07};  // 0 and 2047.
  const CameraMode mode{Y16, {2, 1}};
  EXPECT_EQ(measureY16BitDepth({.bytes = bytes}, mode), 12);
  EXPECT_EQ(decodeFrame({.bytes = bytes}, mode, 12)(0, 1), 127);
  EXPECT_EQ(decodeFrame({.bytes = bytes}, mode, 10)(0, 1), 255);
}

TEST(DecodeFrame, AcceptsHarmlessJpegWarningsButNotCorruptDataAfterThem) {
  const CameraMode mode{Mjpeg, {64, 48}};
  const Bytes original = encodeJpeg(makeNoiseImage(), 100);
  const auto scan_offset = std::ranges::search(original, Bytes{0xff, 0xda}).begin() - original.begin();
  std::vector<Bytes> variants(3, original);
  variants[0][11] = 0;                      // The JFIF major version.
  variants[1][scan_offset + 8] = 0;         // The end of the spectral selection, which must be 63.
  variants[2].resize(original.size() - 2);  // No end marker.
  for (Bytes& jpeg : variants) {
    const GreyImage image = decodeFrame({.bytes = jpeg}, mode);
    ASSERT_FALSE(image.empty());
    EXPECT_EQ(cv::norm(image, decodeFrame({.bytes = original}, mode), cv::NORM_INF), 0);
    jpeg.erase(jpeg.end() - 900, jpeg.end() - 300);
    EXPECT_TRUE(decodeFrame({.bytes = jpeg}, mode).empty());
  }
}

TEST(DecodeFrame, ToleratesCorruptJpegBytes) {
  const Bytes original = encodeJpeg(makeNoiseImage(), 90);
  Random random(1);
  for (int iteration = 0; iteration < 2000; ++iteration) {
    Bytes jpeg = original;
    for (int count = 0; count < 3; ++count) jpeg[random.sampleIndex(400)] = random.sampleIndex(256);
    const GreyImage image = decodeFrame({.bytes = jpeg}, {Mjpeg, {64, 48}});
    EXPECT_TRUE(image.empty() || image.size() == cv::Size(64, 48));
  }
}

TEST(DecodeFrame, ExtractsLuminanceFromPaddedYuyvRows) {
  const Bytes bytes{1, 90, 2, 91, 0, 0, 3, 92, 4, 93};
  const CameraMode mode{Yuyv, {2, 2}};
  const GreyImage image = decodeFrame({.bytes = bytes, .row_stride_bytes = 6}, mode);
  EXPECT_THAT(Bytes(image.begin(), image.end()), ElementsAre(1, 2, 3, 4));
  EXPECT_TRUE(decodeFrame({.bytes = std::span(bytes).first(9), .row_stride_bytes = 6}, mode).empty());
}

TEST(DecodeFrame, AcceptsOnlyCompleteJpegOfExpectedSize) {
  const CameraMode mode{Mjpeg, {64, 48}};
  Bytes jpeg = encodeJpeg(makeNoiseImage(), 100);
  EXPECT_TRUE(decodeFrame({.bytes = jpeg}, {Mjpeg, {48, 64}}).empty());
  for (std::size_t length = 0; length + 2 < jpeg.size(); length += 37) {
    EXPECT_TRUE(decodeFrame({.bytes = std::span(jpeg).first(length)}, mode).empty()) << length;
  }
  jpeg.insert(jpeg.end() - 2, 40, 0);
  const GreyImage image = decodeFrame({.bytes = jpeg}, mode);
  ASSERT_FALSE(image.empty());
  EXPECT_LE(cv::norm(image, makeNoiseImage(), cv::NORM_INF), 2);
}

TEST(DecodeFrame, RejectsTruncatedJpegWithPaddedHeader) {
  const CameraMode mode{Mjpeg, {64, 48}};
  Bytes jpeg = encodeJpeg(makeNoiseImage(), 100);
  jpeg.insert(jpeg.begin() + 2, 2, 0);
  EXPECT_FALSE(decodeFrame({.bytes = jpeg}, mode).empty());
  EXPECT_TRUE(decodeFrame({.bytes = std::span(jpeg).first(jpeg.size() / 2)}, mode).empty());
}

TEST(ParseUvcModes, ListsRequestedRateAndToleratesCorruptDescriptors) {
  // MJPEG, then 256 x 128 with frame intervals from 25,000 to 1,000,000 units of 100 ns.
  Bytes bytes(3 + 38);
  std::ranges::copy(Bytes{3, 0x24, 6, 38, 0x24, 7, 1, 0, 0, 1, 128, 0}, bytes.begin());
  std::ranges::copy(Bytes{0xa8, 0x61, 0, 0, 0x40, 0x42, 0x0f, 0, 1, 0, 0, 0}, bytes.begin() + 3 + 26);
  EXPECT_THAT(parseUvcModes(bytes, 60),
              ElementsAre(CameraMode{Mjpeg, {256, 128}, 400}, CameraMode{Mjpeg, {256, 128}, 60},
                          CameraMode{Mjpeg, {256, 128}, 10}));
  Random random(1);
  for (int iteration = 0; iteration < 2000; ++iteration) {
    Bytes corrupt_bytes(bytes.begin(), bytes.end() - random.sampleIndex(4));
    corrupt_bytes[random.sampleIndex(corrupt_bytes.size())] = random.sampleIndex(64);
    EXPECT_LE(parseUvcModes(corrupt_bytes, 60).size(), 3);
  }
}

TEST(FindV4l2Cameras, IdentifiesCamerasBySerialNumberAndPort) {
  const TemporaryDirectory sysfs;
  sysfs.writeFile("usb/1-2.3/idVendor", "046d\n");
  sysfs.writeFile("usb/1-2.3/idProduct", "0825\n");
  sysfs.writeFile("usb/1-2.3/serial", "AB:12\n");
  for (const auto& [node, interface] : {std::pair("class/video110", "02"), std::pair("class/video92", "00")}) {
    sysfs.writeFile(Path("usb/1-2.3") / interface / "bInterfaceNumber", interface);
    sysfs.writeFile(Path(node) / "name", "Eye\n");
    sysfs.writeFile(Path(node) / "index", "0\n");
    create_directory_symlink(sysfs / "usb/1-2.3" / interface, sysfs / node / "device");
  }
  const std::vector<CameraEntry> entries = findV4l2Cameras(sysfs / "class");
  ASSERT_EQ(entries.size(), 2);
  EXPECT_EQ(entries[0].alias, "camera:92");
  EXPECT_EQ(entries[0].name, "Eye");
  EXPECT_EQ(entries[0].serial_source, "camera:046d-0825-AB12");
  EXPECT_EQ(entries[1].port_source, "camera:046d-0825-port-1-2.3-if02");
}

TEST(WriteCameraTable, WritesRowPerModeAndProblem) {
  const std::vector<CameraDevice> devices{
      {"camera:046d-0825-AB12",
       "camera:0",
       "Eye",
       "",
       {{Grey, {320, 240}, 1e7 / 83'333}, {Mjpeg, {640, 480}, 60 / 1.001}}},
      {"usb:1234:abcd:port-1-2", "usb:1234:abcd", "USB camera", "permission denied"}};
  CsvWriter csv;
  writeCameraTable(devices, csv);
  EXPECT_EQ(csv.getText(),
            "source,alias,name,format,width_px,height_px,rate_hz,problem\n"
            "camera:046d-0825-AB12,camera:0,Eye,grey,320,240,120,\n"
            "camera:046d-0825-AB12,camera:0,Eye,mjpeg,640,480,59.94,\n"
            "usb:1234:abcd:port-1-2,usb:1234:abcd,USB camera,,,,,permission denied\n");
}

TEST(VideoRecorder, PreservesExistingFileAndToleratesTruncation) {
  const TemporaryDirectory temporary_directory;
  temporary_directory.writeFile("eye.mjpeg", "earlier");
  {
    VideoRecorder recorder(temporary_directory / "eye");
    for (const double time_ms : {1.5, 2.5, 4.0}) recorder.addFrame(time_ms, makeNoiseImage());
  }
  EXPECT_EQ(readBytes(temporary_directory / "eye.mjpeg"), "earlier");
  EXPECT_EQ(readBytes(temporary_directory / "eye.2.csv"), "frame,time_ms\n0,1.500\n1,2.500\n2,4.000\n");
  const Path path = temporary_directory / "eye.2.mjpeg";
  resize_file(path, file_size(path) - 300);
  VideoFile video(path);
  for (int frame = 0; frame < 2; ++frame)
    EXPECT_LT(cv::norm(video.readFrame().value().image, makeNoiseImage(), cv::NORM_INF), 25);
}

TEST(VideoRecorder, ReportsSlowOrFullDisk) {
  const TemporaryDirectory temporary_directory;
  VideoRecorder slow_recorder(temporary_directory / "slow", {.max_queued_bytes = 100});
  slow_recorder.addFrame(0, makeNoiseImage());
  EXPECT_THAT(slow_recorder.getWarning(), HasSubstr("missing frames"));
  VideoRecorder full_recorder(temporary_directory / "full", {.min_free_bytes = UINTMAX_MAX});
  full_recorder.addFrame(0, makeNoiseImage());
  ASSERT_TRUE(waitUntil([&] { return !full_recorder.getWarning().empty(); }));
  EXPECT_THAT(full_recorder.getWarning(), HasSubstr("nearly full"));
  EXPECT_EQ(file_size(temporary_directory / "full.mjpeg"), 0);
  EXPECT_ERROR(VideoRecorder(temporary_directory / "full.mjpeg/eye"), "cannot be written");
}

}  // namespace
}  // namespace gazewright::tracker
