#include "tracker/cameras/video_recorder.h"

#include <format>

#include "core/base/file_descriptor.h"
#include "tracker/cameras/pixel_formats.h"

namespace gazewright::tracker {
namespace {

constexpr int kJpegQuality = 90;
constexpr std::size_t kFramesBetweenSpaceChecks = 64;

Path findUnusedVideoPath(const Path& stem) {
  for (int number = 1;; ++number) {
    Path path = stem.string() + (number == 1 ? "" : std::format(".{}", number)) + ".mjpeg";
    if (!exists(path) && !exists(Path(path).replace_extension(".csv"))) return path;
  }
}

}  // namespace

VideoRecorder::VideoRecorder(const Path& file_stem, const VideoLimits& limits)
    : limits_(limits), path_(findUnusedVideoPath(absolute(file_stem))) {
  std::error_code ignored_error;  // Opening the files reports the error.
  create_directories(path_.parent_path(), ignored_error);
  video_file_.open(path_, std::ios::binary);
  timestamp_file_.open(Path(path_).replace_extension(".csv"));
  timestamp_file_ << "frame,time_ms\n" << std::flush;
  if (!video_file_ || !timestamp_file_)
    throw Error("{}: the eye video cannot be written: {}", path_.string(), formatErrno());
  thread_ = std::jthread([this](const std::stop_token& stop_token) { writeQueuedFrames(stop_token); });
}

void VideoRecorder::addFrame(double time_ms, const GreyImage& image) {
  const std::scoped_lock lock(mutex_);
  if (!error_message_.empty()) return;
  if ((queue_.size() + 1) * image.total() > limits_.max_queued_bytes) {
    is_dropping_frames_ = true;
    return;
  }
  queue_.emplace_back(time_ms, image);
  frame_added_.notify_one();
}

std::string VideoRecorder::getWarning() const {
  const std::scoped_lock lock(mutex_);
  if (!error_message_.empty())
    return std::format("The eye video has stopped: {}. Gaze is still recorded.", error_message_);
  return is_dropping_frames_
             ? "The disk is too slow for the eye video, which is missing frames. Gaze is still recorded."
             : "";
}

// Drains the queue before returning on a stop request.
void VideoRecorder::writeQueuedFrames(const std::stop_token& stop_token) {
  std::unique_lock lock(mutex_);
  while (frame_added_.wait(lock, stop_token, [&] { return !queue_.empty(); })) {
    const auto [time_ms, image] = std::move(queue_.front());
    queue_.pop_front();
    if (queue_.empty()) is_dropping_frames_ = false;
    lock.unlock();
    try {
      writeFrame(time_ms, image);
      lock.lock();
    } catch (const std::exception& error) {
      lock.lock();
      error_message_ = error.what();
      queue_.clear();
    }
  }
}

void VideoRecorder::writeFrame(double time_ms, const GreyImage& image) {
  if (written_frame_count_ % kFramesBetweenSpaceChecks == 0 && space(path_).available < limits_.min_free_bytes) {
    throw Error("the disk is nearly full (less than {} MB free)", limits_.min_free_bytes / 1'000'000);
  }
  const std::vector<std::uint8_t> jpeg = encodeJpeg(image, kJpegQuality);
  // The timestamp is written first, so that every frame has one after a crash.
  timestamp_file_ << std::format("{},{:.3f}\n", written_frame_count_++, time_ms) << std::flush;
  video_file_.write(reinterpret_cast<const char*>(jpeg.data()), static_cast<std::streamsize>(jpeg.size())).flush();
  if (!video_file_ || !timestamp_file_) throw Error("{}", formatErrno());
}

}  // namespace gazewright::tracker
