#include "tracker/synthetic_eye/face.h"

#include <opencv2/core.hpp>

#include "tracker/synthetic_eye/paint.h"

namespace gazewright::tracker {
namespace {

// The y of each lid margin as a function of the position t between the corners, in [-1, 1].
class LidCurves {
 public:
  LidCurves(const FaceAppearance& appearance, const Lids& lids) : skew_(appearance.skew), bend_(appearance.bend_mm) {
    const double open_lower = appearance.lower_mm + 0.6 * lids.drop_mm;
    const double closed_y = open_lower - 1.5;
    fold_ = -appearance.upper_mm + 0.4 * lids.drop_mm;
    upper_ = std::lerp(closed_y, lids.drop_mm - appearance.upper_mm, lids.openness);
    lower_ = std::lerp(closed_y, open_lower, lids.openness);
    skew_ *= lids.openness;
  }

  [[nodiscard]] float getUpperY(float t) const { return computeArch(t) * (upper_ * (1 + skew_ * t) + bend_); }
  [[nodiscard]] float getLowerY(float t) const { return computeArch(t) * (lower_ + bend_); }
  [[nodiscard]] float getFoldY(float t) const { return (1 - t * t) * (fold_ + bend_); }

 private:
  static float computeArch(float t) { return std::max(1 - t * t, 0.F) * (1 + 0.25F * t * t); }

  float skew_, bend_, fold_ = 0, upper_ = 0, lower_ = 0;
};

struct FaceCanvas {
  EyeView view;
  cv::Mat1f foreground;
  cv::Mat1f transmittance;
  cv::Mat1f sclera;
};

void paintSkin(FaceCanvas& canvas, const FaceAppearance& appearance, const LidCurves& curves, Random& random) {
  const EyeView& view = canvas.view;
  const cv::Mat1f broad = makeSmoothNoise(view.size, 22 * view.px_per_mm, random);
  const cv::Mat1f medium = makeSmoothNoise(view.size, 5 * view.px_per_mm, random);
  const cv::Mat1f fine = makeSmoothNoise(view.size, random.sampleUniform(0.25, 0.8) * view.px_per_mm, random);
  const float bag = random.sampleUniform(0, 0.6) * appearance.crease;
  const float bag_mm = random.sampleUniform(2.5, 7);
  const float rim = random.sampleUniform(-0.1, 0.2);
  const float fold_sharpness = 1 / random.sampleUniform(0.4, 1.6);
  const float socket = random.sampleUniform(0, 2) * appearance.shading;
  const float sharpness = 1 / std::max(1.5 / view.px_per_mm, random.sampleUniform(0.15, 0.6));
  const auto to_float = [](double value) { return static_cast<float>(value); };
  const Point column_step = view.toFace({1, 0}) - view.toFace({0, 0});
  const float step_u = to_float(column_step.x), step_v = to_float(column_step.y),
              inverse_half_width = to_float(1 / appearance.half_width_mm);
  const float skin = to_float(appearance.skin_intensity), sclera = to_float(appearance.sclera_intensity),
              shading = to_float(appearance.shading), grain = to_float(appearance.grain);
  const float crease = to_float(appearance.crease), crease_mm = to_float(appearance.crease_mm),
              brow = to_float(appearance.brow_density), brow_mm = to_float(appearance.brow_mm);
  const float upper_liner = to_float(appearance.upper_lashes.liner),
              upper_liner_scale = to_float(1 / appearance.upper_lashes.liner_mm);
  const float lower_liner = to_float(appearance.lower_lashes.liner),
              lower_liner_scale = to_float(1 / appearance.lower_lashes.liner_mm);
  const float lid_shadow = to_float(appearance.lid_shadow), shadow_scale = to_float(1 / appearance.lid_shadow_mm);
  const float corner_shadow = to_float(appearance.corner_shadow);
  for (int y = 0; y < view.size.height; ++y) {
    const Point start = view.toFace(toPoint(0, y));
    const float start_u = to_float(start.x), start_v = to_float(start.y);
    const float *broad_row = broad[y], *medium_row = medium[y], *fine_row = fine[y];
    float *foreground = canvas.foreground[y], *transmittance = canvas.transmittance[y], *sclera_row = canvas.sclera[y];
#pragma GCC ivdep
    for (int x = 0; x < view.size.width; ++x) {
      const float t = (start_u + step_u * x) * inverse_half_width;
      const float v = start_v + step_v * x;
      const float above = curves.getUpperY(t) - v;
      const float below = v - curves.getLowerY(t);
      const float near_eye = computeSmoothStep((1.05F - std::abs(t)) * 3);
      const float roughness = 1 + 0.15F * fine_row[x] + 0.2F * medium_row[x];
      float intensity = skin * (1 + shading * (broad_row[x] + 0.25F * medium_row[x]) + grain * fine_row[x]);
      intensity *= 1 - socket * computeBump(t * 0.6F) * computeBump(v * 0.08F);
      intensity *=
          1 - crease * computeBump(t * t * 0.7F) * computeBump((curves.getFoldY(t) - crease_mm - v) * fold_sharpness);
      intensity *= 1 + near_eye * (rim * computeBump(below * 2 - 0.8F) - bag * computeBump((below - bag_mm) * 0.7F));
      intensity *=
          1 - std::min(upper_liner * roughness, 0.95F) * near_eye * computeBump(above * upper_liner_scale - 0.5F);
      intensity *= 1 - std::min(lower_liner * roughness, 0.95F) * near_eye *
                           computeBump((below - 0.7F) * lower_liner_scale - 0.5F);
      intensity *=
          1 - 0.5F * brow * roughness * computeBump(t * t * 0.3F) * computeBump((v + brow_mm - 2 * t * t) * 0.25F);
      const float aperture =
          computeSmoothStep(-above * sharpness - 0.25F) * computeSmoothStep(-below * sharpness - 0.25F);
      foreground[x] = intensity * (1 - aperture);
      transmittance[x] = aperture * (1 - lid_shadow * computeBump(above * shadow_scale)) * 255;
      sclera_row[x] =
          sclera * (1 - corner_shadow * t * t) * (1 + 0.4F * shading * medium_row[x] + 0.5F * grain * fine_row[x]);
    }
  }
}

// Paints a tapering hair along root + extent * s + curl * s * s, for s in [0, 1].
void paintHair(FaceCanvas& canvas, Point root, Point extent, Point curl, double width_mm, float intensity) {
  const EyeView& view = canvas.view;
  const double length_px = (norm(extent) + norm(curl)) * view.px_per_mm;
  if (getClippedBox(canvas.foreground, view.toImage(root), length_px).empty()) return;
  const int step_count = static_cast<int>(length_px) + 2;
  for (int i = 0; i < step_count; ++i) {
    const double s = (i + 0.5) / step_count;
    const Point position_px = view.toImage(root + extent * s + curl * (s * s));
    const double width_px = width_mm * view.px_per_mm * (1.2 - s);
    const double radius = std::max(1.0, width_px);
    const double opacity = std::min(1.0, width_px);
    forEachPixel(getClippedBox(canvas.foreground, position_px, radius), [&](int x, int y) {
      const float coverage =
          opacity * (1 - std::abs(x - position_px.x) / radius) * (1 - std::abs(y - position_px.y) / radius);
      canvas.foreground(y, x) = interpolateLinear(canvas.foreground(y, x), intensity, coverage);
      canvas.transmittance(y, x) *= 1 - coverage;
    });
  }
}

// `outward` is -1 for the upper lid and 1 for the lower. Lashes are grouped in tufts with a common slant.
void paintLashes(FaceCanvas& canvas, const Lashes& lashes, const FaceAppearance& appearance, const LidCurves& curves,
                 double outward, Random& random) {
  double tuft = 0;
  double lean = 0;
  for (int i = 0; i < lashes.count; ++i) {
    if (i % 3 == 0) {
      tuft = random.sampleUniform(-0.85, 0.95);
      lean = random.sampleNormal(0, 0.18);
    }
    const double t = tuft + random.sampleUniform(-0.03, 0.03);
    const double margin = outward < 0 ? curves.getUpperY(t) : curves.getLowerY(t) + 0.7;
    const Point root{t * appearance.half_width_mm, margin + outward * random.sampleUniform(0, 0.7)};
    const double length = lashes.length_mm * random.sampleUniform(0.5, 1.15) * (1 - 0.3 * t * t);
    const double lift = lashes.lift + random.sampleUniform(-0.2, 0.2);
    const double lateral_slope = 0.6 * t + lashes.sweep + lean + random.sampleUniform(-0.08, 0.08);
    paintHair(canvas, root, Point{0.6 * lateral_slope, outward * (lift - 0.3)} * length,
              Point{0.4 * lateral_slope, outward * 0.3} * length, lashes.width_mm,
              lashes.intensity * random.sampleUniform(0.7, 1.3));
  }
}

void paintBrow(FaceCanvas& canvas, const FaceAppearance& appearance, Random& random) {
  const double side = random.sampleBernoulli(0.5) ? 1 : -1;
  const double intensity = appearance.skin_intensity * random.sampleUniform(0.15, 0.6);
  for (int i = 0; i < 250 * appearance.brow_density; ++i) {
    const double t = random.sampleUniform(-1.5, 1.5);
    const Point root{t * appearance.half_width_mm, 2 * t * t - appearance.brow_mm + random.sampleUniform(-2.5, 3.5)};
    const Point extent{side * random.sampleUniform(2, 6), random.sampleUniform(-3, 0.5) + side * t};
    paintHair(canvas, root, extent, {0, 1}, 0.12, intensity);
  }
}

}  // namespace

FaceLayers renderFace(const FaceAppearance& appearance, const Lids& lids, const EyeView& view) {
  const cv::Size size(view.size.width, view.size.height);
  FaceCanvas canvas{view, cv::Mat1f(size), cv::Mat1f(size), cv::Mat1f(size)};
  const LidCurves curves(appearance, lids);
  Random random(appearance.seed);
  paintSkin(canvas, appearance, curves, random);
  paintBrow(canvas, appearance, random);
  paintLashes(canvas, appearance.lower_lashes, appearance, curves, 1, random);
  Lashes upper = appearance.upper_lashes;
  upper.lift = std::lerp(-0.9, upper.lift, std::min(1.0, lids.openness * 1.2));  // They rotate down with the lid.
  paintLashes(canvas, upper, appearance, curves, -1, random);

  FaceLayers layers;
  canvas.foreground.convertTo(layers.foreground, CV_8U);
  canvas.transmittance.convertTo(layers.transmittance, CV_8U);
  cv::multiply(canvas.transmittance, canvas.sclera, canvas.sclera, 1.0 / 255);
  cv::add(canvas.foreground, canvas.sclera, layers.composite, cv::noArray(), CV_8U);
  return layers;
}

bool isBetweenLids(const FaceAppearance& appearance, const Lids& lids, Point point_mm) {
  const LidCurves curves(appearance, lids);
  const float t = point_mm.x / appearance.half_width_mm;
  return point_mm.y > curves.getUpperY(t) + 0.1 && point_mm.y < curves.getLowerY(t) - 0.1;
}

}  // namespace gazewright::tracker
