#include <opencv2/imgproc.hpp>

#include "app/train/pupil/augmentation.h"
#include "core/base/csv_reader.h"
#include "tracker/synthetic_eye/paint.h"
#include "tracker/video/frame_file.h"

namespace gazewright::train {
namespace {

using namespace tracker;

// Returns the ellipse centre + a cos t + b sin t. Its matrix is the square root of aa' + bb'.
EllipseMatrix makeEllipseFromConjugateRadii(Point centre, Point a, Point b) {
  const double determinant = std::abs(a.x * b.y - a.y * b.x);
  const double trace = std::sqrt(squaredNorm(a) + squaredNorm(b) + 2 * determinant);
  return {centre, (a.x * a.x + b.x * b.x + determinant) / trace, (a.x * a.y + b.x * b.y) / trace,
          (a.y * a.y + b.y * b.y + determinant) / trace};
}

}  // namespace

std::vector<EyeExample> readRealExamples(const Path& directory, std::span<const std::string> held_out_subjects) {
  CsvReader csv(directory / "labels.csv", {"file", "cx", "cy", "major", "minor", "angle_deg", "subject", "blink"});
  const auto read_number = [&](std::string_view name) { return csv.getRequiredNumber(csv.findColumn(name)); };
  std::vector<EyeExample> real_examples;
  while (csv.readRow()) {
    if (std::ranges::contains(held_out_subjects, csv.getText(csv.findColumn("subject")))) continue;
    EyeExample& example = real_examples.emplace_back();
    example.image = readGreyImage(directory / csv.getRequiredText(csv.findColumn("file")));
    example.scale_px = example.image.cols / 5.5;
    if (!csv.getNumber(csv.findColumn("cx"))) continue;
    example.visibility = EyeExample::Visible;
    example.pupil = EllipseMatrix::makeCircle({read_number("cx"), read_number("cy")}, example.scale_px);
    example.label_type = EyeExample::VisiblePart;
    if (read_number("blink") != 0 || !csv.getNumber(csv.findColumn("major"))) continue;
    example.label_type = EyeExample::Labelled;
    example.pupil = EllipseMatrix::fromEllipse(
        {example.pupil->centre, read_number("major"), read_number("minor"), read_number("angle_deg")});
    example.scale_px = read_number("major");
  }
  return real_examples;
}

EyeExample augmentRealExample(const EyeExample& real_example, Random& random) {
  const double zoom = random.sampleUniform(1.1, 1.6) * 128 / real_example.image.cols;
  const Point rotation =
      makeUnitVector(random.sampleBernoulli(0.3) ? random.sampleUniform(0, 7) : random.sampleNormal(0.3, 0.4));
  // Compression along one axis simulates an oblique view.
  const double compression = random.sampleBernoulli(0.25) ? random.sampleUniform(0, 0.6) : 0;
  const Point compression_axis = makeUnitVector(random.sampleNormal(-0.3, 0.6));
  const auto warp_point = [&](Point point) {
    return rotatePoint(point - compression_axis * (compression * dot(point, compression_axis)), rotation) * zoom;
  };
  const Point image_centre = Size{real_example.image.cols, real_example.image.rows}.getCentre();
  const Point anchor = real_example.pupil ? (image_centre + real_example.pupil->centre) / 2 : image_centre;
  const Point shift =
      Size{kExampleSidePx, kExampleSidePx}.getCentre() + sampleNormalOffset(random, 8) - warp_point(anchor);
  const Point x_axis = warp_point({1, 0});
  const Point y_axis = warp_point({0, 1});

  EyeExample example{.visibility = real_example.visibility,
                     .label_type = real_example.label_type,
                     .scale_px = real_example.scale_px * zoom};
  cv::warpAffine(real_example.image, example.image,
                 cv::Matx23d(x_axis.x, y_axis.x, shift.x, x_axis.y, y_axis.y, shift.y),
                 {kExampleSidePx, kExampleSidePx}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  if (const std::optional<EllipseMatrix>& pupil = real_example.pupil) {
    example.pupil = makeEllipseFromConjugateRadii(warp_point(pupil->centre) + shift, warp_point({pupil->xx, pupil->xy}),
                                                  warp_point({pupil->xy, pupil->yy}));
  }
  if (random.sampleBernoulli(0.5)) addReflections(example, 6 * zoom, 25, random.sampleBernoulli(0.25), random);
  if (random.sampleBernoulli(0.7)) applyCameraEffects(example, 25, random);
  return example;
}

}  // namespace gazewright::train
