#include "tracker/sources/pupil_core/surface_tags.h"

#include <apriltag/tag36h11.h>

#include <QMargins>
#include <QPainter>
#include <algorithm>
#include <cstdint>
#include <memory>

namespace gazewright::tracker {
namespace {

constexpr int kTagCellCount = 10;  // Per side: 6 of code, and a black and a white border.

// A tag is about an eighth of the screen's height, and each cell is a whole number of pixels.
int getTagCellPx(Size screen_px) {
  return std::max(1, std::min(screen_px.width, screen_px.height) / (8 * kTagCellCount));
}

// Returns one pixel per cell. apriltag_to_image is not used, because the library exports no function to free its
// result.
QImage renderTagCells(const apriltag_family_t& family, std::size_t id) {
  QImage image(kTagCellCount, kTagCellCount, QImage::Format_RGB32);
  image.fill(Qt::white);
  QPainter(&image).fillRect(1, 1, family.width_at_border, family.width_at_border, Qt::black);
  for (std::uint32_t bit = 0; bit < family.nbits; ++bit) {
    if ((family.codes[id] >> (family.nbits - 1 - bit) & 1) != 0)
      image.setPixelColor(static_cast<int>(1 + family.bit_x[bit]), static_cast<int>(1 + family.bit_y[bit]), Qt::white);
  }
  return image;
}

}  // namespace

std::array<SurfaceTag, 4> renderSurfaceTags(Size screen_px) {
  const int side_px = kTagCellCount * getTagCellPx(screen_px);
  const int right_px = screen_px.width - side_px;
  const int bottom_px = screen_px.height - side_px;
  const std::array<QPoint, 4> corners_px{{{0, 0}, {right_px, 0}, {right_px, bottom_px}, {0, bottom_px}}};
  const std::unique_ptr<apriltag_family_t, decltype(&tag36h11_destroy)> family(tag36h11_create(), tag36h11_destroy);
  std::array<SurfaceTag, 4> tags;
  for (std::size_t id = 0; id < tags.size(); ++id)
    tags[id] = {renderTagCells(*family, id).scaled(side_px, side_px), corners_px[id]};
  return tags;
}

QRect getSurfaceArea(Size screen_px) {
  return QRect(0, 0, screen_px.width, screen_px.height) - (QMargins() + getTagCellPx(screen_px));
}

}  // namespace gazewright::tracker
