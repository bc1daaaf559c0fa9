#pragma once

#include <optional>

#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

struct VideoFrame {
  double time_ms = 0;  // Relative to the first frame; strictly increasing.
  GreyImage image;
};

// The FFmpeg libraries take longer to load than the rest of the program, so they are in a separate module behind this
// interface. Failures throw std::runtime_error with the cause.
class VideoDecoder {
 public:
  virtual ~VideoDecoder() = default;
  [[nodiscard]] virtual std::optional<VideoFrame> readFrame() = 0;
};

// The only entry point of the module. The caller owns the result.
extern "C" VideoDecoder* gazewrightOpenVideo(const char* absolute_path);

}  // namespace gazewright::tracker
