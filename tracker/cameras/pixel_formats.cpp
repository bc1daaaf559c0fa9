#include "tracker/cameras/pixel_formats.h"

#include <turbojpeg.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <opencv2/core.hpp>

#include "tracker/cameras/jpeg/jpeg_decoder.h"

namespace gazewright::tracker {
namespace {

static_assert(std::endian::native == std::endian::little, "Y10 and Y16 are little-endian");

int getMatrixType(PixelFormat format) {
  if (format == PixelFormat::Yuyv || format == PixelFormat::Uyvy) return CV_8UC2;
  return format == PixelFormat::Y10 || format == PixelFormat::Y16 ? CV_16UC1 : CV_8UC1;
}

// Returns a view of the first plane of an uncompressed `frame`, or an empty matrix if its byte count is wrong.
cv::Mat viewFirstPlane(const RawFrame& frame, const CameraMode& mode) {
  const auto [width, height] = mode.size_px;
  const int type = getMatrixType(mode.format);
  const std::size_t packed_row_bytes = static_cast<std::size_t>(width) * CV_ELEM_SIZE(type);
  const std::size_t row_stride_bytes = std::max(frame.row_stride_bytes, packed_row_bytes);
  // NV12 has a second plane of half the height, with the chrominance.
  const int row_count = mode.format == PixelFormat::Nv12 ? height + (height + 1) / 2 : height;
  if (frame.bytes.size() < row_stride_bytes * (row_count - 1) + packed_row_bytes) return {};
  // Two frames are concatenated when the boundary marker between them is lost.
  if (frame.row_stride_bytes == 0 && frame.bytes.size() > row_stride_bytes * (row_count + 1)) return {};
  if (row_stride_bytes % CV_ELEM_SIZE1(type) != 0) return {};
  return {height, width, type, const_cast<std::uint8_t*>(frame.bytes.data()), row_stride_bytes};
}

}  // namespace

GreyImage decodeFrame(const RawFrame& frame, const CameraMode& mode, int y16_bit_depth) {
  if (frame.bytes.empty()) return {};
  if (mode.format == PixelFormat::Mjpeg) return decodeJpeg(frame.bytes, mode.size_px);
  const cv::Mat plane = viewFirstPlane(frame, mode);
  if (plane.empty()) return {};
  GreyImage image;
  if (plane.depth() == CV_16U) {
    const int bit_depth = mode.format == PixelFormat::Y10 ? 10 : y16_bit_depth;
    plane.convertTo(image, CV_8U, 255.0 / ((1 << bit_depth) - 1));
  } else {
    cv::extractChannel(plane, image, mode.format == PixelFormat::Uyvy ? 1 : 0);
  }
  return image;
}

int measureY16BitDepth(const RawFrame& frame, const CameraMode& mode) {
  const cv::Mat plane = viewFirstPlane(frame, mode);
  if (plane.empty()) return kMinY16BitDepth;
  const int bit_count = std::bit_width(static_cast<unsigned>(cv::norm(plane, cv::NORM_INF)));
  return std::max(kMinY16BitDepth, bit_count + bit_count % 2);
}

std::vector<std::uint8_t> encodeJpeg(const GreyImage& image, int quality) {
  const std::unique_ptr<void, decltype(&tjDestroy)> codec(tjInitCompress(), tjDestroy);
  unsigned long length = tjBufSize(image.cols, image.rows, TJSAMP_GRAY);
  std::vector<std::uint8_t> bytes(length);
  std::uint8_t* buffer = bytes.data();
  if (tjCompress2(codec.get(), image.data, image.cols, static_cast<int>(image.step), image.rows, TJPF_GRAY, &buffer,
                  &length, TJSAMP_GRAY, quality, TJFLAG_NOREALLOC) != 0) {
    throw Error("JPEG encoding of a {} x {} frame failed: {}", image.cols, image.rows, tjGetErrorStr2(codec.get()));
  }
  bytes.resize(length);
  return bytes;
}

}  // namespace gazewright::tracker
