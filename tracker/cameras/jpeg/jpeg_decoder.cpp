// Uses libjpeg instead of TurboJPEG, which reports only the first warning, so that a harmless one would hide corrupt
// data. This directory is a unit of its own, because of libjpeg's macros.
#include "tracker/cameras/jpeg/jpeg_decoder.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <memory>

// clang-format off: jpeglib.h requires <cstdio>, and jerror.h requires jpeglib.h.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace gazewright::tracker {
namespace {

// JWRN_JPEG_EOF alone means a missing end marker; missing pixel data also raises JWRN_HIT_MARKER.
constexpr std::array<int, 5> kHarmlessWarnings{JWRN_ADOBE_XFORM, JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_JPEG_EOF,
                                               JWRN_NOT_SEQUENTIAL};

struct CorruptJpegError : std::exception {};

[[noreturn]] void throwCorruptJpeg(j_common_ptr /*decoder*/) { throw CorruptJpegError(); }

// A negative `level` denotes a warning, and any other a trace message.
void handleJpegMessage(j_common_ptr decoder, int level) {
  if (level < 0 && !std::ranges::contains(kHarmlessWarnings, decoder->err->msg_code)) throwCorruptJpeg(decoder);
}

}  // namespace

GreyImage decodeJpeg(std::span<const std::uint8_t> bytes, Size size_px) {
  jpeg_error_mgr error_manager{};
  jpeg_decompress_struct decoder{.err = jpeg_std_error(&error_manager)};
  error_manager.error_exit = throwCorruptJpeg;
  error_manager.emit_message = handleJpegMessage;
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> cleanup(&decoder,
                                                                                            jpeg_destroy_decompress);
  try {
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, bytes.data(), bytes.size());
    jpeg_read_header(&decoder, TRUE);
    const Size jpeg_size_px{static_cast<int>(decoder.image_width), static_cast<int>(decoder.image_height)};
    // A frame of several scans could end after any of them without a warning. Cameras send only one.
    if (jpeg_size_px != size_px || jpeg_has_multiple_scans(&decoder)) return {};
    decoder.out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(&decoder);
    GreyImage image(size_px.height, size_px.width);
    while (decoder.output_scanline < decoder.output_height) {
      JSAMPROW row = image[static_cast<int>(decoder.output_scanline)];
      jpeg_read_scanlines(&decoder, &row, 1);
    }
    return image;
  } catch (const CorruptJpegError&) {
    return {};
  }
}

}  // namespace gazewright::tracker
