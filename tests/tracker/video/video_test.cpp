#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "tests/support/files.h"
#include "tracker/cameras/pixel_formats.h"
#include "tracker/pupil/detect_files.h"
#include "tracker/video/video_file.h"

namespace gazewright::tracker {
namespace {

// Returns an uncompressed 10 x 4 px video at 50 Hz, whose frames have the intensities 0, 40, 80 and so on.
std::string makeUniformVideo(int frame_count) {
  std::string bytes = "YUV4MPEG2 W10 H4 F50:1 Ip A1:1 Cmono\n";
  for (int i = 0; i < frame_count; ++i) bytes += "FRAME\n" + std::string(40, static_cast<char>(40 * i));
  return bytes;
}

TEST(VideoFile, ReadsFramesWithTimestamps) {
  const TemporaryDirectory temporary_directory;
  VideoFile video(temporary_directory.writeFile("a: 100%d.y4m", makeUniformVideo(3)));
  for (int i = 0; i < 3; ++i) {
    const VideoFrame frame = video.readFrame().value();
    EXPECT_DOUBLE_EQ(frame.time_ms, 20 * i);
    EXPECT_EQ(frame.image.size(), cv::Size(10, 4));
    EXPECT_EQ(frame.image(3, 9), 40 * i);
  }
  EXPECT_FALSE(video.readFrame());
  EXPECT_FALSE(video.readFrame());
}

TEST(VideoFile, ReturnsFramesWithoutPadding) {
  const TemporaryDirectory temporary_directory;
  VideoFile video(temporary_directory.writeFile("a.y4m", makeUniformVideo(3)));
  ASSERT_TRUE(video.readFrame());
  const GreyImage second_image = video.readFrame().value().image;
  ASSERT_TRUE(video.readFrame());
  GreyImage bordered;
  cv::copyMakeBorder(second_image, bordered, 0, 1, 0, 1, cv::BORDER_CONSTANT, 255);
  EXPECT_EQ(bordered(3, 9), 40);
  EXPECT_EQ(bordered(3, 10), 255);
  EXPECT_EQ(bordered(4, 9), 255);
}

TEST(VideoFile, StopsAtTruncation) {
  const TemporaryDirectory temporary_directory;
  const std::string bytes = makeUniformVideo(2);
  VideoFile video(temporary_directory.writeFile("cut.y4m", bytes.substr(0, bytes.size() - 9)));
  EXPECT_TRUE(video.readFrame());
  EXPECT_FALSE(video.readFrame());
}

TEST(VideoFile, ErrorNamesUnreadableFile) {
  const TemporaryDirectory temporary_directory;
  EXPECT_ERROR(VideoFile(temporary_directory / "none.mp4"), "none.mp4: the file is missing");
  EXPECT_ERROR(VideoFile(temporary_directory.writeFile("text.mp4", "not a video")), "text.mp4: not a video");
  EXPECT_ERROR(VideoFile(temporary_directory.writeFile("empty.y4m", makeUniformVideo(0))).readFrame(), "no frames");
}

TEST(VideoFile, RejectsPlaylist) {
  const TemporaryDirectory temporary_directory;
  temporary_directory.writeFile("a.y4m", makeUniformVideo(2));
  EXPECT_ERROR(VideoFile(temporary_directory.writeFile("list.mp4", "ffconcat version 1.0\nfile a.y4m\n")),
               "not a video");
}

TEST(DetectInIndependentFrames, PreservesFrameOrder) {
  const TemporaryDirectory temporary_directory;
  std::vector<Path> files(70, temporary_directory.writeFile("a.pgm", "P5 2 2 255\nabcd"));
  files.push_back(temporary_directory.writeFile("a.y4m", makeUniformVideo(2)));
  std::vector<std::size_t> indices;
  detectInIndependentFrames(
      files, [&](const DetectedFrame& frame) { indices.push_back(frame.file_index + frame.frame_index); });
  ASSERT_EQ(indices.size(), 72);
  for (std::size_t i = 0; i < indices.size(); ++i) EXPECT_EQ(indices[i], i);
}

TEST(DetectInIndependentFrames, ReportsCorruptImageAmongValidOnes) {
  const TemporaryDirectory temporary_directory;
  const Path valid_path = temporary_directory.writeFile("a.pgm", "P5 2 2 255\nabcd");
  const Path corrupt_path = temporary_directory.writeFile("b.png", "");
  std::vector<std::string> decode_errors;
  const auto on_frame = [&](const DetectedFrame& frame) { decode_errors.push_back(frame.decode_error); };
  detectInIndependentFrames(std::vector{valid_path, corrupt_path, valid_path}, on_frame);
  EXPECT_THAT(decode_errors, testing::ElementsAre("", testing::HasSubstr("b.png: not an image"), ""));
  EXPECT_ERROR(detectInIndependentFrames(std::vector{corrupt_path}, on_frame), "b.png: not an image");
  EXPECT_ERROR(detectInIndependentFrames(std::vector{valid_path, temporary_directory / "c.png"}, on_frame),
               "c.png: the image is missing");
}

TEST(VideoFile, TruncatedJpegIsOneEmptyFrame) {
  const TemporaryDirectory temporary_directory;
  const auto encode_frame = [](int intensity) {
    const auto bytes = encodeJpeg(GreyImage(64, 64, static_cast<std::uint8_t>(intensity)), 90);
    return std::string(bytes.begin(), bytes.end());
  };
  for (const std::size_t size : {30UZ, 150UZ, encode_frame(100).size() - 20}) {
    SCOPED_TRACE(size);
    VideoFile video(temporary_directory.writeFile(
        "a.mjpeg", encode_frame(50) + encode_frame(100).substr(0, size) + encode_frame(150) + encode_frame(200)));
    std::vector<int> intensities;
    while (const auto frame = video.readFrame())
      intensities.push_back(frame->image.empty() ? -1 : frame->image(63, 63));
    EXPECT_THAT(intensities, testing::ElementsAre(50, -1, 150, 200));
  }
}

}  // namespace
}  // namespace gazewright::tracker
