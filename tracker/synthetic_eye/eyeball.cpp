#include "tracker/synthetic_eye/eyeball.h"

#include <opencv2/core.hpp>

#include "tracker/synthetic_eye/paint.h"

namespace gazewright::tracker {
namespace {

// Distances from the centre of rotation, along the eye's axis.
constexpr double kPupilDepthMm = 10.3;
constexpr double kIrisDepthMm = 10;
constexpr double kCorneaCentreMm = 5.5;
constexpr double kCorneaRadiusMm = 7.8;
constexpr double kScleraRadiusMm = 12;
constexpr int kTextureSide = 64;

// Returns the lateral components of the eye's axis.
Point computeAxis(const EyeballPose& pose) {
  const Point rotation{toRadians(pose.rotation_deg.x), toRadians(pose.rotation_deg.y)};
  return {std::sin(rotation.x) * std::cos(rotation.y), std::sin(rotation.y)};
}

// Projects a disc perpendicular to the eye's `axis` into the image.
EllipseMatrix projectDisc(Point centre_mm, double diameter_mm, Point axis, const EyeView& view) {
  const double major = diameter_mm * view.px_per_mm;
  const Point tilt = rotatePoint(axis, view.rotation);
  const double foreshortening = std::sqrt(std::max(0.05, 1 - squaredNorm(axis)));
  return EllipseMatrix::fromEllipse(
      {view.toImage(centre_mm), major, major * foreshortening, toDegrees(std::atan2(tilt.y, tilt.x)) + 90});
}

// The distance of each pixel of one row from the centre of an ellipse, in units of its radius.
struct RadiusAlongRow {
  RadiusAlongRow(const EllipseMatrix& ellipse, int y) {
    const Point start = ellipse.toUnit(toPoint(0, y));
    const Point step = ellipse.toUnit(toPoint(1, y)) - start;
    u = start.x, v = start.y, du = step.x, dv = step.y;
  }
  [[nodiscard]] float getU(int x) const { return u + du * x; }
  [[nodiscard]] float getV(int x) const { return v + dv * x; }
  [[nodiscard]] float getRadius(int x) const { return std::sqrt(getU(x) * getU(x) + getV(x) * getV(x)); }

  float u, v, du, dv;
};

}  // namespace

Eyeball::Eyeball(EyeballAppearance appearance)
    : appearance_(std::move(appearance)), iris_texture_(kTextureSide, kTextureSide) {
  constexpr int kSpokeCount = 128;
  Random random(appearance_.seed);
  const cv::Mat1f fibres = makeSmoothNoise({kSpokeCount, 8}, random.sampleUniform(1.5, 4), random);
  const cv::Mat1f patches = makeSmoothNoise({kTextureSide, kTextureSide}, random.sampleUniform(6, 25), random);
  const Point texture_centre = Size{kTextureSide, kTextureSide}.getCentre();
  forEachPixel({0, 0, kTextureSide, kTextureSide}, [&](int x, int y) {
    const Point unit = (toPoint(x, y) - texture_centre) / (kTextureSide / 2.0);
    const float radius = std::min(norm(unit), 0.999);
    const int spoke = static_cast<int>(cv::fastAtan2(unit.y, unit.x) * kSpokeCount / 360) % kSpokeCount;
    const float pattern = 0.6F * fibres(static_cast<int>(radius * 8), spoke) + 0.6F * patches(y, x);
    iris_texture_(y, x) = appearance_.iris_intensity * (1 + appearance_.texture_contrast * pattern) *
                          (1 - appearance_.limbus * computeBump((1 - radius) * 3.5F));
  });
}

EllipseMatrix Eyeball::projectPupil(const EyeballPose& pose, const EyeView& view) const {
  const Point axis = computeAxis(pose);
  const Point offset_mm = appearance_.pupil_offset_mm + appearance_.pupil_shift_per_mm * (pose.pupil_mm - 4);
  EllipseMatrix ellipse =
      projectDisc(appearance_.centre_mm + offset_mm + axis * kPupilDepthMm, pose.pupil_mm, axis, view);
  const Point stretch = appearance_.pupil_stretch * (ellipse.getMinorAxis() / 2);
  return {ellipse.centre, ellipse.xx + stretch.x, ellipse.xy + stretch.y, ellipse.yy - stretch.x};
}

EllipseMatrix Eyeball::projectIris(const EyeballPose& pose, const EyeView& view) const {
  const Point axis = computeAxis(pose);
  return projectDisc(appearance_.centre_mm + axis * kIrisDepthMm, appearance_.iris_diameter_mm, axis, view);
}

GreyImage Eyeball::renderImage(const FaceLayers& face, const EyeballPose& pose, const EyeView& view) const {
  GreyImage image = face.composite.clone();
  paintIris(image, face, pose, view);
  paintGlints(image, face, pose, view);
  return image;
}

void Eyeball::paintIris(GreyImage& image, const FaceLayers& face, const EyeballPose& pose, const EyeView& view) const {
  const EllipseMatrix outer = projectIris(pose, view);
  const EllipseMatrix inner = projectPupil(pose, view);
  const float outer_sharpness = outer.getMeanRadius() / std::max(1.6, appearance_.limbus_softness_mm * view.px_per_mm);
  const float inner_sharpness = inner.getMeanRadius() / std::max(1.6, appearance_.softness_mm * view.px_per_mm);
  const float pupil_intensity = appearance_.pupil_intensity;
  const float collar = appearance_.collar;
  const cv::Rect box = getClippedBox(image, outer.centre, outer.getMajorAxis() / 2 * (1 + 0.5 / outer_sharpness));
  const int left = box.x;
  const int width = box.width;
  std::vector<float> texture(width);
  float* intensities = texture.data();
  for (int y = box.y; y < box.y + box.height; ++y) {
    const RadiusAlongRow in_iris(outer, y);
    const RadiusAlongRow in_pupil(inner, y);
    const auto get_texel_index = [](float unit) {
      return std::clamp(static_cast<int>((unit + 1) * (kTextureSide / 2.F)), 0, kTextureSide - 1);
    };
    for (int i = 0; i < width; ++i)
      intensities[i] = iris_texture_(get_texel_index(in_iris.getV(left + i)), get_texel_index(in_iris.getU(left + i)));
    const uchar* foreground = face.foreground[y] + left;
    const uchar* transmittance = face.transmittance[y] + left;
    uchar* out = image[y] + left;
#pragma GCC ivdep
    for (int i = 0; i < width; ++i) {
      const float pupil_distance = in_pupil.getRadius(left + i) - 1;
      const float intensity =
          interpolateLinear(pupil_intensity, intensities[i] * (1 + collar * computeBump(pupil_distance * 1.3F)),
                            computeSmoothStep(pupil_distance * inner_sharpness));
      const float coverage = computeSmoothStep((1 - in_iris.getRadius(left + i)) * outer_sharpness);
      const float value =
          interpolateLinear(out[i], foreground[i] + transmittance[i] * intensity * (1.F / 255), coverage);
      out[i] = static_cast<uchar>(std::min(std::max(value + 0.5F, 0.F), 255.F));
    }
  }
}

// A glint lies where the surface normal bisects the light and camera directions. Outside the cornea it falls on the
// rougher sclera, where it is wider and dimmer.
void Eyeball::paintGlints(GreyImage& image, const FaceLayers& face, const EyeballPose& pose,
                          const EyeView& view) const {
  const EllipseMatrix cornea = projectIris(pose, view);
  for (const Light& light : appearance_.lights) {
    const Point direction = light.direction * pose.light_spread;
    const Point halfway = direction / std::sqrt(2 + 2 * std::sqrt(1 - squaredNorm(direction)));
    Point centre =
        view.toImage(appearance_.centre_mm + computeAxis(pose) * kCorneaCentreMm + halfway * kCorneaRadiusMm);
    double radius = std::max(0.7, light.radius_mm * view.px_per_mm);
    double strength = light.strength;
    if (norm(cornea.toUnit(centre)) > 1) {
      centre = view.toImage(appearance_.centre_mm + halfway * kScleraRadiusMm);
      radius *= 1.8;
      strength *= 0.3;
    }
    forEachPixel(getClippedBox(image, centre, 4 * radius), [&](int x, int y) {
      const float normalised_distance = distance(toPoint(x, y), centre) / radius;
      const float glint_intensity = strength * (std::exp(-normalised_distance * normalised_distance) +
                                                0.04F * computeBump(normalised_distance * 0.7F));
      image(y, x) = cv::saturate_cast<uchar>(image(y, x) + glint_intensity * face.transmittance(y, x) / 255);
    });
  }
}

}  // namespace gazewright::tracker
