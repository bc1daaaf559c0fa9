#pragma once

#include <memory>
#include <optional>

#include "core/base/files.h"
#include "tracker/video/video_decoder.h"

namespace gazewright::tracker {

// Reads the frames of a local video file in order. Errors name the file and the cause.
class VideoFile {
 public:
  explicit VideoFile(const Path& path);

  // Returns nullopt at the end of the file. A frame that cannot be decoded has an empty image.
  [[nodiscard]] std::optional<VideoFrame> readFrame();

 private:
  Path path_;
  std::unique_ptr<VideoDecoder> decoder_;
  int read_frame_count_ = 0;
};

}  // namespace gazewright::tracker
