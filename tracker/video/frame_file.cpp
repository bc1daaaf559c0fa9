#include "tracker/video/frame_file.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/base/text.h"
#include "core/storage/images.h"

namespace gazewright::tracker {

GreyImage readGreyImage(const Path& path) {
  QImage image = readImageUncached(path);
  // Qt's direct colour-to-grey conversion goes through linear light and is slow. Eye images are already grey.
  if (image.format() != QImage::Format_Grayscale8) image.convertTo(QImage::Format_RGB32);
  GreyImage grey(image.height(), image.width());
  for (int y = 0; y < grey.rows; ++y) {
    const uchar* row = image.constScanLine(y);
    if (image.depth() == 8) {
      std::copy_n(row, grey.cols, grey[y]);
    } else {
      std::ranges::transform(std::span(reinterpret_cast<const QRgb*>(row), grey.cols), grey[y],
                             [](QRgb colour) { return static_cast<uchar>(qGray(colour)); });
    }
  }
  return grey;
}

bool isImageFile(const Path& path) {
  constexpr std::array kImageExtensions{".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".tif", ".tiff", ".webp"};
  return std::ranges::contains(kImageExtensions, toLowerCase(path.extension().string()));
}

}  // namespace gazewright::tracker
