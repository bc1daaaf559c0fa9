#include "tracker/pupil/detect_files.h"

#include <ctime>
#include <format>
#include <ranges>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "tracker/pupil/eye_detector.h"
#include "tracker/video/frame_file.h"
#include "tracker/video/video_file.h"

namespace gazewright::tracker {
namespace {

// Thread CPU time excludes the time during which the decoder's threads preempt the detector.
double getThreadCpuTimeMs() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

void decodeFile(std::span<const Path> files, std::size_t file_index, const DecodedFrameCallback& on_frame) {
  const Path& path = files[file_index];
  if (!isImageFile(path)) {
    VideoFile video(path);
    for (int frame_index = 0; const auto frame = video.readFrame(); ++frame_index) {
      on_frame(
          {file_index, frame_index, frame->image,
           frame->image.empty() ? std::format("{}, frame {}: the frame is corrupt", path.string(), frame_index) : ""});
    }
    return;
  }
  DecodedFrame frame{.file_index = file_index};
  try {
    frame.image = readGreyImage(path);
  } catch (const Error& error) {
    if (files.size() == 1 || !std::filesystem::is_regular_file(path)) throw;
    frame.decode_error = error.what();
  }
  on_frame(frame);
}

DetectedFrame detectInFrame(const DecodedFrame& frame, EyeDetector& detector) {
  const double start_ms = getThreadCpuTimeMs();
  EyeFeatures features = detector.detectFeatures(frame.image);
  return {frame.file_index, frame.frame_index, std::move(features), getThreadCpuTimeMs() - start_ms,
          frame.decode_error};
}

}  // namespace

void forEachFrame(std::span<const Path> files, const DecodedFrameCallback& on_frame) {
  for (std::size_t i = 0; i < files.size(); ++i) decodeFile(files, i, on_frame);
}

void detectInSequence(std::span<const Path> files, EyeDetector& detector, const DetectedFrameCallback& on_frame) {
  forEachFrame(files, [&](const DecodedFrame& frame) { on_frame(detectInFrame(frame, detector)); });
}

void detectInIndependentFrames(std::span<const Path> files, const DetectedFrameCallback& on_frame) {
  constexpr std::size_t kFilesPerTask = 32;
  const auto tasks = std::views::iota(0UZ, files.size()) | std::views::chunk(kFilesPerTask);
  auto results = parallelMap(tasks.size(), [&](std::size_t task_index) {
    EyeDetector detector;
    std::vector<DetectedFrame> frames;
    for (const std::size_t i : tasks[task_index]) {
      decodeFile(files, i, [&](const DecodedFrame& frame) {
        detector.reset();
        frames.push_back(detectInFrame(frame, detector));
      });
    }
    return frames;
  });
  for (DetectedFrame& frame : std::views::join(results)) on_frame(std::move(frame));
}

}  // namespace gazewright::tracker
