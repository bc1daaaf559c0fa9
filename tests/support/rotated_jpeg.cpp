#include "tests/support/rotated_jpeg.h"

#include <QPainter>
#include <string>
#include <string_view>

#include "core/storage/images.h"

namespace gazewright {

void writeRotatedJpeg(const Path& path, char orientation) {
  using namespace std::string_view_literals;
  QImage image(64, 32, QImage::Format_RGB32);
  image.fill(Qt::black);
  QPainter(&image).fillRect(0, 0, 32, 24, Qt::white);
  writeImage(path, image);
  std::string exif(
      "\xff\xe1\0\x22"
      "Exif\0\0II\x2a\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"sv);
  exif.append(1, orientation).append(7, '\0');
  writeAtomically(path, readBytes(path).insert(2, exif));
}

}  // namespace gazewright
