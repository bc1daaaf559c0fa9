#include "tracker/cameras/uvc_descriptors.h"

#include <libuvc/libuvc.h>

#include <QtEndian>

#include "tracker/cameras/modes.h"

namespace gazewright::tracker {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::size_t kIndexOffset = 3;  // Of a format or frame descriptor.
constexpr std::size_t kIntervalsOffset = 26;

struct FrameDescriptor {
  PixelFormat format = PixelFormat::Any;
  int format_index = 0;
  Size size_px;
  Bytes bytes;
};

// The GUID of an uncompressed format starts with its FourCC. libuvc 0.0.6 cannot stream NV12 or Y10.
std::optional<PixelFormat> parseUncompressedFormat(Bytes descriptor) {
  constexpr std::size_t kGuidOffset = 5;
  if (descriptor.size() < kGuidOffset + 4) return std::nullopt;
  const std::string fourcc(descriptor.begin() + kGuidOffset, descriptor.begin() + kGuidOffset + 4);
  if (fourcc == "Y800") return PixelFormat::Grey;
  if (fourcc == "YUY2") return PixelFormat::Yuyv;
  if (fourcc == "UYVY") return PixelFormat::Uyvy;
  if (fourcc == "Y16 ") return PixelFormat::Y16;
  return std::nullopt;
}

std::vector<FrameDescriptor> listFrameDescriptors(Bytes descriptors) {
  std::vector<FrameDescriptor> frames;
  std::optional<PixelFormat> format;
  int format_index = 0;
  while (descriptors.size() >= 3 && descriptors[0] >= 3 && descriptors[0] <= descriptors.size()) {
    const Bytes descriptor = descriptors.first(descriptors[0]);
    descriptors = descriptors.subspan(descriptor.size());
    const int subtype = descriptor[2];
    if (subtype == UVC_VS_FORMAT_UNCOMPRESSED || subtype == UVC_VS_FORMAT_MJPEG) {
      format = subtype == UVC_VS_FORMAT_MJPEG ? PixelFormat::Mjpeg : parseUncompressedFormat(descriptor);
      format_index = descriptor.size() > kIndexOffset ? descriptor[kIndexOffset] : 0;
    }
    const bool is_frame = subtype == UVC_VS_FRAME_UNCOMPRESSED || subtype == UVC_VS_FRAME_MJPEG;
    if (!format || !is_frame || descriptor.size() < kIntervalsOffset) continue;
    const Size size_px{qFromLittleEndian<quint16>(&descriptor[5]), qFromLittleEndian<quint16>(&descriptor[7])};
    frames.push_back({*format, format_index, size_px, descriptor});
  }
  return frames;
}

std::vector<double> parseFrameRates(Bytes descriptor, double requested_hz) {
  std::vector<double> rates_hz;
  for (std::size_t offset = kIntervalsOffset; offset + 4 <= descriptor.size(); offset += 4) {
    if (const auto interval_100ns = qFromLittleEndian<quint32>(&descriptor[offset]))
      rates_hz.push_back(1e7 / interval_100ns);
  }
  // An interval count of 0 denotes a continuous range: minimum, maximum and step.
  const bool is_range = descriptor[kIntervalsOffset - 1] == 0 && rates_hz.size() >= 2;
  return is_range ? listRatesInRange(rates_hz[1], rates_hz[0], requested_hz) : rates_hz;
}

}  // namespace

std::vector<CameraMode> parseUvcModes(Bytes descriptors, double requested_hz) {
  std::vector<CameraMode> modes;
  for (const FrameDescriptor& frame : listFrameDescriptors(descriptors)) {
    for (const double rate_hz : parseFrameRates(frame.bytes, requested_hz))
      modes.push_back({frame.format, frame.size_px, rate_hz});
  }
  return modes;
}

std::optional<CameraMode> findUvcMode(Bytes descriptors, const UvcStreamSelection& selection) {
  if (selection.interval_100ns == 0) return std::nullopt;
  for (const FrameDescriptor& frame : listFrameDescriptors(descriptors)) {
    if (frame.format_index == selection.format_index && frame.bytes[kIndexOffset] == selection.frame_index)
      return CameraMode{frame.format, frame.size_px, 1e7 / selection.interval_100ns};
  }
  return std::nullopt;
}

}  // namespace gazewright::tracker
