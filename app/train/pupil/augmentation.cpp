#include "app/train/pupil/augmentation.h"

#include <QBuffer>
#include <QImage>
#include <opencv2/imgproc.hpp>

#include "tracker/synthetic_eye/paint.h"

namespace gazewright::train {
namespace {

using namespace tracker;

Point sampleDirection(Random& random) { return makeUnitVector(random.sampleUniform(0, 2 * std::numbers::pi)); }

EllipseMatrix sampleEllipse(Point centre, double major, double min_axis_ratio, Random& random) {
  return EllipseMatrix::fromEllipse(
      {centre, major, major * random.sampleUniform(min_axis_ratio, 1), random.sampleUniform(0, 180)});
}

void paintEllipse(GreyImage& image, const EllipseMatrix& ellipse, float intensity, float opacity, double softness_px) {
  const float sharpness = ellipse.getMeanRadius() / std::max(softness_px, 1.5);
  forEachPixel(getClippedBox(image, ellipse.centre, ellipse.getMajorAxis() / 2 * (1 + 0.5 / sharpness)),
               [&](int x, int y) {
                 const float coverage = computeSmoothStep((1 - norm(ellipse.toUnit(toPoint(x, y)))) * sharpness);
                 image(y, x) = cv::saturate_cast<uchar>(interpolateLinear(image(y, x), intensity, opacity * coverage));
               });
}

// Renders defocused shapes that resemble furniture, windows and lamps.
GreyImage renderBackground(Size size, Random& random) {
  GreyImage image(size.height, size.width, static_cast<uchar>(random.sampleLogUniform(3, 110)));
  const double scale_px = random.sampleLogUniform(8, 50);
  const double tilt_deg = random.sampleNormal(0, 8);
  for (std::size_t object_count = random.sampleBernoulli(0.3) ? 0 : random.sampleIndex(50); object_count > 0;
       --object_count) {
    const Point position{random.sampleUniform(0, size.width), random.sampleUniform(0, size.height)};
    const double intensity =
        random.sampleBernoulli(0.5) ? random.sampleLogUniform(3, 60) : random.sampleUniform(40, 290);
    if (random.sampleBernoulli(0.3)) {
      paintEllipse(image, sampleEllipse(position, scale_px * random.sampleLogUniform(0.1, 1), 0.2, random), intensity,
                   1, 1);
      continue;
    }
    const Point rotation =
        makeUnitVector(toRadians(random.sampleBernoulli(0.75) ? tilt_deg : random.sampleUniform(0, 180)));
    const Point half_size{scale_px * random.sampleLogUniform(0.08, 1.5), scale_px * random.sampleLogUniform(0.08, 1.5)};
    std::vector<cv::Point> corners;
    for (const Point corner :
         {half_size, Point{-half_size.x, half_size.y}, half_size * -1, Point{half_size.x, -half_size.y}}) {
      const Point corner_px = position + rotatePoint(corner, rotation);
      corners.emplace_back(cvRound(corner_px.x), cvRound(corner_px.y));
    }
    cv::fillConvexPoly(image, corners, intensity);
  }
  cv::GaussianBlur(image, image, {}, random.sampleLogUniform(0.6, 3));
  return image;
}

void addBackground(GreyImage& image, Point eye_px, double px_per_mm, Random& random) {
  const Size size{image.cols, image.rows};
  const Point outward = sampleDirection(random);
  const double edge_px = random.sampleUniform(18, 32) * px_per_mm;
  const double softness = random.sampleLogUniform(0.5, 10) * px_per_mm;
  const cv::Mat1f edge_noise = makeSmoothNoise(size, 25 * px_per_mm, random);
  const GreyImage background = renderBackground(size, random);
  forEachPixel({0, 0, image.cols, image.rows}, [&](int x, int y) {
    const double edge_distance_px = dot(toPoint(x, y) - eye_px, outward) - edge_px + 1.2 * px_per_mm * edge_noise(y, x);
    image(y, x) = cv::saturate_cast<uchar>(
        interpolateLinear(image(y, x), background(y, x), computeSmoothStep(edge_distance_px / softness)));
  });
}

// Adds stray light from a lens or the cornea, which varies across the pupil.
void addVeilingGlare(GreyImage& image, double px_per_mm, double strength, Random& random) {
  const Size size{image.cols, image.rows};
  const cv::Mat1f broad = makeSmoothNoise(size, random.sampleUniform(3, 9) * px_per_mm, random);
  const cv::Mat1f fine = makeSmoothNoise(size, random.sampleUniform(0.5, 2) * px_per_mm, random);
  cv::Mat1f veil;
  cv::addWeighted(broad, strength, fine, random.sampleUniform(0.1, 0.45) * strength, strength, veil);
  cv::add(image, veil, image, cv::noArray(), CV_8U);
}

void addSpectacles(GreyImage& image, Point eye_px, double px_per_mm, Random& random) {
  const EllipseMatrix rim = sampleEllipse(eye_px + sampleNormalOffset(random, 4 * px_per_mm),
                                          random.sampleUniform(42, 62) * px_per_mm, 0.6, random);
  const double half_width = random.sampleUniform(0.5, 2.2) * px_per_mm;
  const float intensity = random.sampleLogUniform(5, 90);
  const float highlight_strength = random.sampleUniform(0, 200);
  const cv::Mat1f highlight_noise = makeSmoothNoise({image.cols, image.rows}, 5 * px_per_mm, random);
  forEachPixel({0, 0, image.cols, image.rows}, [&](int x, int y) {
    const double rim_distance_px = (norm(rim.toUnit(toPoint(x, y))) - 1) * rim.getMeanRadius();
    const float rim_intensity = intensity + highlight_strength * std::max(highlight_noise(y, x), 0.F) *
                                                computeBump(3 * rim_distance_px / half_width);
    image(y, x) = cv::saturate_cast<uchar>(interpolateLinear(
        image(y, x), rim_intensity, computeSmoothStep((half_width - std::abs(rim_distance_px)) / 1.5)));
  });
  for (std::size_t hinge_count = random.sampleIndex(3); hinge_count > 0; --hinge_count) {
    const EllipseMatrix hinge =
        sampleEllipse(rim.fromUnit(sampleDirection(random)), random.sampleUniform(3, 9) * px_per_mm, 0.4, random);
    paintEllipse(image, hinge, intensity, 1, 1);
    paintEllipse(image, EllipseMatrix::makeCircle(hinge.fromUnit(sampleNormalOffset(random, 0.4)), 0.7 * px_per_mm),
                 255, 1, 1);
  }
}

// Adds the light that a smudged lens scatters around `flare`. It decays slowly and is stronger along a streak.
void addHalo(GreyImage& image, const EllipseMatrix& flare, double strength, Random& random) {
  const EllipseMatrix streak =
      EllipseMatrix::fromEllipse({flare.centre, flare.getMajorAxis() * random.sampleUniform(2, 5),
                                  flare.getMinorAxis() * random.sampleUniform(0.3, 1.5), random.sampleUniform(0, 180)});
  const EllipseMatrix glow =
      EllipseMatrix::makeCircle(flare.centre, flare.getMajorAxis() * random.sampleUniform(1.3, 3.5));
  const float streak_strength = strength * random.sampleUniform(0, 1.5);
  forEachPixel(getClippedBox(image, flare.centre, 2.5 * std::max(glow.getMajorAxis(), streak.getMajorAxis())),
               [&](int x, int y) {
                 const auto compute_falloff = [&](const EllipseMatrix& ellipse) {
                   return 1 / square(1 + squaredNorm(ellipse.toUnit(toPoint(x, y))));
                 };
                 image(y, x) = cv::saturate_cast<uchar>(image(y, x) + strength * compute_falloff(glow) +
                                                        streak_strength * compute_falloff(streak));
               });
}

void applyJpegCompression(GreyImage& image, int quality) {
  QBuffer buffer;
  QImage(image.data, image.cols, image.rows, static_cast<qsizetype>(image.step), QImage::Format_Grayscale8)
      .save(&buffer, "jpeg", quality);
  QImage decoded = QImage::fromData(buffer.data(), "jpeg");
  GreyImage(decoded.height(), decoded.width(), decoded.bits(), decoded.bytesPerLine()).copyTo(image);
}

void applyBlur(cv::Mat1f& float_image, double scale_px, Random& random) {
  const double max_sigma_px = (random.sampleBernoulli(0.15) ? 0.15 : 0.08) * scale_px;
  const double sigma = random.sampleLogUniform(0.35, std::max(0.6, max_sigma_px));
  const double anisotropy = random.sampleBernoulli(0.12) ? random.sampleUniform(1, 2.2) : 1;
  const bool is_horizontal = random.sampleBernoulli(0.5);
  cv::GaussianBlur(float_image, float_image, {}, sigma * (is_horizontal ? anisotropy : 1),
                   sigma * (is_horizontal ? 1 : anisotropy));
  if (!random.sampleBernoulli(0.3)) return;
  cv::Mat1f blurred;
  cv::GaussianBlur(float_image, blurred, {}, random.sampleUniform(0.8, 1.8));
  const double sharpening = random.sampleUniform(0.3, 1.8);
  cv::addWeighted(float_image, 1 + sharpening, blurred, -sharpening, 0, float_image);
}

}  // namespace

EyeExample makeBackgroundExample(Random& random) {
  EyeExample example{.image = renderBackground({kExampleSidePx, kExampleSidePx}, random),
                     .scale_px = random.sampleLogUniform(10, 45)};
  if (random.sampleBernoulli(0.4))
    addSpectacles(example.image, sampleNormalOffset(random, 100), example.scale_px / 4, random);
  applyCameraEffects(example, 30, random);
  return example;
}

void addSurroundings(GreyImage& image, Point eye_px, double px_per_mm, Random& random) {
  if (random.sampleBernoulli(0.4)) addBackground(image, eye_px, px_per_mm, random);
  if (random.sampleBernoulli(0.3)) addSpectacles(image, eye_px, px_per_mm, random);
  for (std::size_t spot_count = random.sampleIndex(4); spot_count > 0; --spot_count) {
    const double size_mm = random.sampleLogUniform(0.7, 14);
    const Point position =
        eye_px + sampleDirection(random) * ((random.sampleUniform(14, 35) + size_mm / 2) * px_per_mm);
    const EllipseMatrix spot = sampleEllipse(position, size_mm * px_per_mm, 0.3, random);
    const float opacity = random.sampleUniform(0.3, 1);
    paintEllipse(image, spot, 15, opacity, random.sampleUniform(0.1, 0.8) * spot.getMinorAxis());
  }
}

void addReflections(EyeExample& example, double px_per_mm, double pupil_contrast, bool has_spectacles, Random& random) {
  const Point centre = example.pupil ? example.pupil->centre : Size{example.image.cols, example.image.rows}.getCentre();
  const auto sample_position = [&](double sd_mm) { return centre + sampleNormalOffset(random, sd_mm * px_per_mm); };
  if (random.sampleBernoulli(has_spectacles ? 0.7 : 0.25)) {
    addVeilingGlare(example.image, px_per_mm, std::min(14.0, random.sampleUniform(0.1, 0.6) * pupil_contrast), random);
  }
  // Faint reflections of the room in the cornea or a lens.
  for (std::size_t veil_count = random.sampleBernoulli(0.3) ? 1 + random.sampleIndex(3) : 0; veil_count > 0;
       --veil_count) {
    const Point position = sample_position(2.5);
    const EllipseMatrix veil = sampleEllipse(position, random.sampleLogUniform(1, 9) * px_per_mm, 0.2, random);
    const float opacity = random.sampleLogUniform(0.04, 0.35);
    paintEllipse(example.image, veil, 230, opacity, random.sampleUniform(0.1, 0.8) * veil.getMinorAxis());
  }
  // Specular highlights on tears and skin.
  for (std::size_t sparkle_count = random.sampleBernoulli(0.5) ? random.sampleIndex(14) : 0; sparkle_count > 0;
       --sparkle_count) {
    const Point position = sample_position(7);
    const EllipseMatrix sparkle = sampleEllipse(position, random.sampleUniform(0.2, 0.9) * px_per_mm, 0.4, random);
    paintEllipse(example.image, sparkle, 255, random.sampleUniform(0.4, 1), 1);
  }
  // Reflections of the lights in spectacles.
  double covered_fraction = 0;
  for (std::size_t flare_count = has_spectacles ? 1 + random.sampleIndex(6) : 0; flare_count > 0; --flare_count) {
    const Point position = sample_position(random.sampleBernoulli(0.55) ? 2.2 : 9);
    const EllipseMatrix flare = sampleEllipse(position, random.sampleLogUniform(0.8, 4.5) * px_per_mm, 0.45, random);
    addHalo(example.image, flare, random.sampleLogUniform(10, 120), random);
    paintEllipse(example.image, flare, 270, 1, 0.25 * flare.getMinorAxis());
    for (int i = 0; example.pupil && i < 16; ++i) {
      if (norm(flare.toUnit(example.pupil->fromUnit(makeUnitVector(i * std::numbers::pi / 8) * 0.8))) < 1.1)
        covered_fraction += 1.0 / 16;
    }
  }
  if (covered_fraction > 0.65 && example.visibility == EyeExample::Visible) example.visibility = EyeExample::Ambiguous;
}

void applyCameraEffects(EyeExample& example, double pupil_contrast, Random& random) {
  const Size size{example.image.cols, example.image.rows};
  cv::Mat1f float_image;
  example.image.convertTo(float_image, CV_32F);
  applyBlur(float_image, example.scale_px, random);

  const float gain = random.sampleBernoulli(0.5) ? random.sampleLogUniform(0.2, 1) : random.sampleUniform(0.8, 1.4);
  const float haze = gain < 0.9 ? random.sampleUniform(0, 230 * (1 - gain)) : random.sampleUniform(-15, 15);
  const float illumination_variation = random.sampleLogUniform(0.02, 0.22);
  const float noise_sd = std::min(random.sampleLogUniform(0.4, 7), 0.22 * gain * pupil_contrast);
  const float flare = random.sampleBernoulli(0.6) ? 12 : 0;  // Keeps saturated pixels bright at a low gain.
  const cv::Mat1f light = makeSmoothNoise(size, size.width * 0.9, random);
  const cv::Mat1f noise = makeSmoothNoise(size, random.sampleBernoulli(0.6) ? 1 : random.sampleUniform(1, 2.2), random);
  for (int y = 0; y < size.height; ++y) {
    float* row = float_image[y];
    const float* light_row = light[y];
    const float* noise_row = noise[y];
    for (int x = 0; x < size.width; ++x) {
      const float exposed = (row[x] + flare * std::max(row[x] - 238, 0.F)) * gain + haze;
      row[x] = exposed * (1 + illumination_variation * light_row[x]) + noise_sd * noise_row[x];
    }
  }
  float_image.convertTo(example.image, CV_8U);
  if (example.scale_px > 20 && random.sampleBernoulli(0.15)) cv::medianBlur(example.image, example.image, 3);
  if (random.sampleBernoulli(0.3))
    applyJpegCompression(example.image, static_cast<int>(random.sampleUniform(gain < 0.5 ? 70 : 40, 95)));
}

}  // namespace gazewright::train
