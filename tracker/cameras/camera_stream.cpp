#include "tracker/cameras/camera_stream.h"

#include <algorithm>
#include <utility>

#include "tracker/cameras/modes.h"

namespace gazewright::tracker {

CameraStream::CameraStream(std::unique_ptr<Camera> camera, CameraSettings settings,
                           const std::optional<StreamFormat>& previous_format)
    : camera_(std::move(camera)),
      settings_(std::move(settings)),
      format_(previous_format ? *previous_format
                              : StreamFormat{selectMode(camera_->listModes(getRequestedMode(settings_)), settings_)}) {
  camera_->startStream(format_.mode);
}

std::optional<CameraFrame> CameraStream::readFrame(std::chrono::milliseconds timeout) {
  const std::optional<RawFrame> raw_frame = camera_->readFrame(timeout);
  if (!raw_frame) return std::nullopt;
  if (format_.mode.format == PixelFormat::Y16 && !format_.is_bit_depth_locked)
    format_.y16_bit_depth = std::max(format_.y16_bit_depth, measureY16BitDepth(*raw_frame, format_.mode));
  GreyImage image = decodeFrame(*raw_frame, format_.mode, format_.y16_bit_depth);
  if (!image.empty()) {
    const cv::Rect region(settings_.region_left_px, settings_.region_top_px,
                          settings_.region_width_px.value_or(image.cols - settings_.region_left_px),
                          settings_.region_height_px.value_or(image.rows - settings_.region_top_px));
    if (region.size() != image.size()) image = image(region).clone();
  }
  return CameraFrame{raw_frame->sequence, raw_frame->time_ms, image};
}

void CameraStream::discardQueuedFrames() {
  constexpr int kMaxDriverQueueLength = 64;
  for (int count = 0; count < kMaxDriverQueueLength && camera_->readFrame({});) ++count;
}

}  // namespace gazewright::tracker
