#pragma once

#include <condition_variable>
#include <deque>
#include <fstream>
#include <mutex>
#include <thread>

#include "core/base/files.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

struct VideoLimits {
  std::size_t max_queued_bytes = 256'000'000;   // Frames that would exceed this are dropped from the video.
  std::uintmax_t min_free_bytes = 500'000'000;  // Recording stops below this, to reserve disk space for the session.
};

// Writes STEM.mjpeg (concatenated JPEGs) and STEM.csv (`frame,time_ms`) on a background thread. Neither file needs a
// trailer, so both remain valid after a crash. If they exist, the stem becomes STEM.2, STEM.3 and so on.
class VideoRecorder {
 public:
  // Throws Error if the files cannot be created.
  explicit VideoRecorder(const Path& file_stem, const VideoLimits& limits = {});

  // Never blocks on disk I/O. The caller must not modify `image` afterwards.
  void addFrame(double time_ms, const GreyImage& image);
  // Returns a message for the operator, or an empty string if there is no fault.
  [[nodiscard]] std::string getWarning() const;

 private:
  void writeQueuedFrames(const std::stop_token& stop_token);
  void writeFrame(double time_ms, const GreyImage& image);

  VideoLimits limits_;
  Path path_;
  std::ofstream video_file_;
  std::ofstream timestamp_file_;
  std::size_t written_frame_count_ = 0;
  mutable std::mutex mutex_;  // Guards the members below.
  std::condition_variable_any frame_added_;
  std::deque<std::pair<double, GreyImage>> queue_;
  bool is_dropping_frames_ = false;
  std::string error_message_;
  std::jthread thread_;
};

}  // namespace gazewright::tracker
