#include "core/storage/image_metadata.h"

#include <QBuffer>
#include <QImageReader>
#include <QtEndian>
#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/storage/images.h"

namespace gazewright::inline core {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view kJpegStart = "\xff\xd8";

std::string_view consumeImageBytes(std::string_view& bytes, std::size_t count) {
  if (bytes.size() < count)
    throw Error("the image is truncated: {} bytes remain, expected at least {}", bytes.size(), count);
  const std::string_view consumed = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return consumed;
}

template <typename Integer>
std::size_t peekBigEndian(std::string_view bytes) {
  return qFromBigEndian<Integer>(consumeImageBytes(bytes, sizeof(Integer)).data());
}

std::string stripPngMetadata(std::string_view bytes) {
  constexpr std::array kPixelChunkTypes{"IHDR"sv, "PLTE"sv, "tRNS"sv, "IDAT"sv, "IEND"sv};
  constexpr std::size_t kChunkOverheadBytes = 12;  // Length, type and CRC.
  std::string stripped(consumeImageBytes(bytes, kPngSignature.size()));
  for (std::string_view type; type != "IEND";) {
    const std::string_view chunk = consumeImageBytes(bytes, peekBigEndian<std::uint32_t>(bytes) + kChunkOverheadBytes);
    type = chunk.substr(4, 4);
    if (std::ranges::contains(kPixelChunkTypes, type)) stripped += chunk;
  }
  return stripped;
}

// Returns an APP1 segment whose only tag is the orientation, or an empty string for the identity.
std::string encodeExifOrientation(QImageIOHandler::Transformations transformation) {
  constexpr std::array<char, 8> kExifValues{1, 2, 4, 3, 6, 7, 5, 8};  // Indexed by Qt's flags.
  if (transformation == QImageIOHandler::TransformationNone) return {};
  std::string segment(
      "\xff\xe1\0\x22"
      "Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"sv);
  segment += kExifValues.at(transformation.toInt());
  return segment.append(6, '\0');
}

// Returns the offset of the first marker that ends a segment. Stuffed bytes and restart markers are scan data.
std::size_t findJpegMarker(std::string_view bytes) {
  for (std::size_t offset = 0; offset + 1 < bytes.size(); ++offset) {
    const auto code = static_cast<std::uint8_t>(bytes[offset + 1]);
    if (bytes[offset] == '\xff' && code > 0x01 && code != 0xff && (code < 0xd0 || code > 0xd7)) return offset;
  }
  return bytes.size();
}

std::string stripJpegMetadata(std::string_view bytes, QImageIOHandler::Transformations transformation) {
  constexpr std::size_t kEndOfImage = 0xffd9;
  constexpr std::size_t kStartOfScan = 0xffda;
  constexpr std::size_t kFirstApplicationMarker = 0xffe0;
  constexpr std::size_t kAdobeMarker = 0xffee;
  // The presence of JFIF and Adobe segments selects the colour transform, so each is replaced by a minimal one.
  std::string colour_segments;
  std::string image_segments;
  bytes.remove_prefix(kJpegStart.size());
  for (std::size_t marker = 0;;) {
    const std::string_view skipped = consumeImageBytes(bytes, findJpegMarker(bytes));
    if (marker == kStartOfScan) image_segments += skipped;
    if (bytes.empty()) break;
    marker = peekBigEndian<std::uint16_t>(bytes);
    if (marker == kEndOfImage) break;
    const std::string_view segment = consumeImageBytes(bytes, 2 + peekBigEndian<std::uint16_t>(bytes.substr(2)));
    const std::string_view payload = segment.substr(std::min(4UZ, segment.size()));
    if (marker < kFirstApplicationMarker) {
      image_segments += segment;
    } else if (marker == kFirstApplicationMarker && payload.starts_with("JFIF\0"sv)) {
      colour_segments += "\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0"sv;
    } else if (marker == kAdobeMarker && payload.starts_with("Adobe") && payload.size() >= 12) {
      colour_segments.append("\xff\xee\0\x0e"sv).append(payload.substr(0, 12));
    }
  }
  return std::string(kJpegStart) + colour_segments + encodeExifOrientation(transformation) + image_segments +
         "\xff\xd9";
}

std::string encodePixels(const Path& source, const QByteArray& format) {
  const QImage decoded = readImageUncached(source);
  const QImage image =
      decoded.convertToFormat(decoded.hasAlphaChannel() ? QImage::Format_ARGB32 : QImage::Format_RGB32);
  // An image that is constructed from a buffer has no text or colour profile.
  const QImage pixels(image.constBits(), image.width(), image.height(), image.bytesPerLine(), image.format());
  QBuffer buffer;
  // Qt writes no alpha channel to BMP. Readers detect the format from the contents.
  if (!pixels.save(&buffer, format == "bmp" && !image.hasAlphaChannel() ? "bmp" : "png"))
    throw Error("{}: the image cannot be encoded", source.string());
  return buffer.data().toStdString();
}

}  // namespace

void copyImageWithoutMetadata(const Path& source, const Path& destination) {
  const std::string bytes = readBytes(source);
  QImageReader reader(QString::fromStdString(source.string()));
  reader.setDecideFormatFromContent(true);
  if (bytes.starts_with(kPngSignature)) {
    writeAtomically(destination, prefixErrors(source, [&] { return stripPngMetadata(bytes); }));
  } else if (bytes.starts_with(kJpegStart)) {
    const auto transformation =
        ignoresExifOrientation(source) ? QImageIOHandler::Transformations() : reader.transformation();
    writeAtomically(destination, prefixErrors(source, [&] { return stripJpegMetadata(bytes, transformation); }));
  } else {
    writeAtomically(destination, encodePixels(source, reader.format()));
  }
}

}  // namespace gazewright::inline core
