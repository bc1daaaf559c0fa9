#pragma once

#include <array>
#include <span>

#include "tracker/pupil/ellipse_matrix.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

// A line across an outline.
struct Ray {
  Point position;  // On the outline.
  Point step;      // Outward displacement between consecutive samples.
};

// The unrolled band around an outline: each row crosses the outline from inside to outside. The sample spacing is about
// equal along and across the outline, and the band's width is proportional to the pupil's radius.
class EdgeStrip {
 public:
  static constexpr int kWidth = 16;
  static constexpr int kRowsPerSector = 4;
  static constexpr int kSectorCount = 24;
  static constexpr int kRowsPerRevolution = kSectorCount * kRowsPerSector;
  // The first rows are repeated at the end, so that each sector starts a square of kWidth rows.
  static constexpr Size kSize{kWidth, kRowsPerRevolution + kWidth - kRowsPerSector};

  [[nodiscard]] static double computeStepPx(const EllipseMatrix& outline) { return outline.getMeanRadius() / 16; }
  // Returns the ray through the centre of the square of `sector`.
  [[nodiscard]] static Ray computeSectorRay(const EllipseMatrix& outline, int sector);

  // Replicates the border of `frame`. The result is valid until the next call.
  std::span<float> sampleStrip(const GreyImage& frame, const EllipseMatrix& outline);

 private:
  GreyImage downsampled_;
  std::array<float, std::size_t{kSize.width} * kSize.height> intensities_{};
};

// Maps the pupil's intensity to -1 and the iris's to about 1, and compresses values far outside that range.
void normaliseStrip(std::span<float> strip);

}  // namespace gazewright::tracker
