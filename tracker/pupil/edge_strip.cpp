#include "tracker/pupil/edge_strip.h"

#include <opencv2/imgproc.hpp>

#include "tracker/pupil/bilinear_sampling.h"
#include "tracker/pupil/patch.h"

namespace gazewright::tracker {
namespace {

constexpr double kCentreColumn = (EdgeStrip::kWidth - 1) / 2.0;

// The table has half-row resolution, because the centre of a sector lies between two rows.
Ray computeRay(const EllipseMatrix& outline, double row) {
  static const auto unit_vectors = [] {
    std::array<Point, std::size_t{2} * EdgeStrip::kRowsPerRevolution> table;
    for (int i = 0; i < std::ssize(table); ++i)
      table[i] = makeUnitVector(i * std::numbers::pi / EdgeStrip::kRowsPerRevolution);
    return table;
  }();
  const Point unit = unit_vectors[static_cast<std::size_t>(2 * row) % unit_vectors.size()];
  return {outline.fromUnit(unit), outline.computeNormal(unit) * EdgeStrip::computeStepPx(outline)};
}

}  // namespace

Ray EdgeStrip::computeSectorRay(const EllipseMatrix& outline, int sector) {
  return computeRay(outline, sector * kRowsPerSector + kCentreColumn);
}

std::span<float> EdgeStrip::sampleStrip(const GreyImage& frame, const EllipseMatrix& outline) {
  const GreyImage* image = &frame;
  EllipseMatrix scaled_outline = outline;
  // A large pupil is downsampled first, so that all its pixels contribute.
  const int factor = static_cast<int>(computeStepPx(outline));
  const int half_width = cvCeil(outline.getMajorAxis() / 2 + (kCentreColumn + 2) * computeStepPx(outline));
  const cv::Rect box = cv::Rect(cvRound(outline.centre.x) - half_width, cvRound(outline.centre.y) - half_width,
                                2 * half_width, 2 * half_width) &
                       cv::Rect({}, frame.size());
  if (factor > 1 && std::min(box.width, box.height) >= 2 * factor) {
    const cv::Size size = box.size() / factor;
    cv::resize(frame({box.tl(), size * factor}), downsampled_, size, 0, 0, cv::INTER_AREA);
    image = &downsampled_;
    scaled_outline =
        outline.scaleAndShift(1.0 / factor, Point{box.x + (factor - 1) / 2.0, box.y + (factor - 1) / 2.0} / -factor);
  }
  std::array<float, std::size_t{kRowsPerRevolution} * kWidth> x;
  std::array<float, x.size()> y;
  for (int row = 0; row < kRowsPerRevolution; ++row) {
    const Ray ray = computeRay(scaled_outline, row);
    const auto fill_row = [](float centre, float step, float* coordinates) {
      for (int i = 0; i < kWidth; ++i) coordinates[i] = centre + step * (static_cast<float>(i) - float{kCentreColumn});
    };
    fill_row(ray.position.x, ray.step.x, &x[row * kWidth]);
    fill_row(ray.position.y, ray.step.y, &y[row * kWidth]);
  }
  sampleBilinear(*image, x, y, std::span(intensities_).first(x.size()));
  std::copy_n(intensities_.begin(), (kSize.height - kRowsPerRevolution) * kWidth,
              &intensities_[kRowsPerRevolution * kWidth]);
  return intensities_;
}

// Lids and reflections are mostly bright, so both reference intensities come from the darker sectors.
void normaliseStrip(std::span<float> strip) {
  std::array<float, EdgeStrip::kSectorCount> inner_intensities;
  std::array<float, EdgeStrip::kSectorCount> outer_intensities;
  for (int sector = 0; sector < EdgeStrip::kSectorCount; ++sector) {
    const float* row = &strip[sector * EdgeStrip::kRowsPerSector * EdgeStrip::kWidth];
    inner_intensities[sector] = (row[2] + row[3] + row[4]) / 3;
    outer_intensities[sector] = (row[11] + row[12] + row[13]) / 3;
  }
  const float pupil_intensity = selectNthSmallest(inner_intensities, 7);
  const float half_contrast = std::max(selectNthSmallest(outer_intensities, 9) - pupil_intensity, 0.F) / 2 + 1.5F;
  const float gain = 1 / half_contrast;
  for (float& intensity : strip) intensity = compressSoftly((intensity - pupil_intensity) * gain - 1);
}

}  // namespace gazewright::tracker
