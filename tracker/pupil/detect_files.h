#pragma once

#include <functional>
#include <span>
#include <string>

#include "core/base/files.h"
#include "core/gaze/eye_features.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

struct DecodedFrame {
  std::size_t file_index = 0;
  int frame_index = 0;
  GreyImage image;  // Empty if there is a `decode_error`.
  std::string decode_error;
};
using DecodedFrameCallback = std::function<void(const DecodedFrame&)>;

// Calls `on_frame` for each frame of `files`, which are videos or images, in order.
void forEachFrame(std::span<const Path> files, const DecodedFrameCallback& on_frame);

class EyeDetector;

struct DetectedFrame {
  std::size_t file_index = 0;
  int frame_index = 0;
  EyeFeatures features;
  double detect_ms = 0;      // Thread CPU time of the detection, excluding decoding.
  std::string decode_error;  // Cause and source location of a decoding failure; otherwise empty.
};

using DetectedFrameCallback = std::function<void(DetectedFrame)>;

// Both detect the eye in each frame of `files` (videos and images), and call `on_frame` in order on the calling thread.
// A corrupt frame, or a corrupt image among several files, gives a lost sample. Any other unreadable file throws Error.
void detectInSequence(std::span<const Path> files, EyeDetector& detector, const DetectedFrameCallback& on_frame);
void detectInIndependentFrames(std::span<const Path> files, const DetectedFrameCallback& on_frame);

}  // namespace gazewright::tracker
