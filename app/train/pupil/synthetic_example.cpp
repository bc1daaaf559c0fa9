#include "app/train/pupil/augmentation.h"
#include "tracker/synthetic_eye/eyeball.h"
#include "tracker/synthetic_eye/paint.h"

namespace gazewright::train {
namespace {

using namespace tracker;

Lashes sampleLashes(double skin, bool is_upper, bool has_makeup, Random& random) {
  const bool is_pale = !has_makeup && random.sampleBernoulli(0.35);
  return {.count = static_cast<int>(is_upper ? random.sampleUniform(40, 190) : random.sampleUniform(5, 70)),
          .length_mm = is_upper ? random.sampleUniform(2.5, 8) : random.sampleUniform(1.5, 5),
          .width_mm = has_makeup ? random.sampleUniform(0.12, 0.3) : random.sampleUniform(0.06, 0.17),
          .intensity = skin * (has_makeup ? random.sampleUniform(0.04, 0.3)
                               : is_pale  ? random.sampleUniform(0.55, 1.05)
                                          : random.sampleUniform(0.2, 0.6)),
          .lift = is_upper ? random.sampleUniform(-0.8, 1)
                           : random.sampleUniform(random.sampleBernoulli(0.15) ? -0.6 : 0.3, 1),
          .sweep = random.sampleNormal(0, 0.3),
          .liner = has_makeup ? random.sampleUniform(0.3, 0.9) : random.sampleUniform(0, is_upper ? 0.55 : 0.2),
          .liner_mm = random.sampleUniform(0.4, has_makeup ? 2 : 1.4)};
}

FaceAppearance sampleFaceAppearance(Random& random) {
  const double skin = random.sampleUniform(110, 215);
  const bool has_makeup = random.sampleBernoulli(0.25);
  return {.seed = random.generateBits(),
          .skin_intensity = skin,
          .sclera_intensity = std::min(240.0, skin * random.sampleUniform(0.72, 1.25)),
          .shading = random.sampleUniform(0.03, 0.16),
          .grain = random.sampleLogUniform(0.004, 0.05),
          .half_width_mm = random.sampleUniform(10.5, 16),
          .upper_mm = random.sampleUniform(3, 7),
          .lower_mm = random.sampleUniform(3, 6.2),
          .skew = random.sampleUniform(-0.4, 0.4),
          .bend_mm = random.sampleNormal(-0.7, 1.8),
          .crease = random.sampleUniform(0, 0.45),
          .crease_mm = random.sampleUniform(1.2, 6),
          .lid_shadow = random.sampleUniform(0, 0.6),
          .lid_shadow_mm = random.sampleLogUniform(1, 5),
          .corner_shadow = random.sampleUniform(0, 0.6),
          .brow_density = random.sampleUniform(0.1, 1.1),
          .brow_mm = random.sampleUniform(12, 23),
          .upper_lashes = sampleLashes(skin, true, has_makeup, random),
          .lower_lashes = sampleLashes(skin, false, has_makeup && random.sampleBernoulli(0.7), random)};
}

// Samples one light, a pair, a rectangle or a ring.
std::vector<Light> sampleLights(Random& random) {
  constexpr std::array kLightCounts{0, 1, 1, 1, 2, 2, 2, 4, 4, 4, 6, 8};
  const int count = kLightCounts.at(random.sampleIndex(kLightCounts.size()));
  const Point centre = sampleNormalOffset(random, 0.18);
  const double spread = count > 4 ? random.sampleUniform(0.4, 0.9) : random.sampleLogUniform(0.12, 0.6);
  const double phase = random.sampleUniform(0, 7);
  const double radius_mm = random.sampleLogUniform(0.08, 0.36);
  const double strength = random.sampleLogUniform(120, 1200);
  std::vector<Light> lights;
  for (int i = 0; i < count; ++i) {
    const Point light_direction = centre + makeUnitVector(phase + 2 * std::numbers::pi * i / count) * spread;
    lights.push_back({light_direction / std::max(1.0, norm(light_direction) / 0.97), radius_mm,
                      strength * random.sampleUniform(0.6, 1.2)});
  }
  return lights;
}

EyeballAppearance sampleEyeballAppearance(const FaceAppearance& face, bool is_low_contrast, Random& random) {
  const double iris = face.sclera_intensity * random.sampleUniform(0.27, 0.88);
  const double pupil_iris_ratio = is_low_contrast ? random.sampleUniform(0.55, 0.84) : random.sampleUniform(0.04, 0.55);
  return {.seed = random.generateBits(),
          .iris_diameter_mm = random.sampleUniform(10.5, 12.8),
          .iris_intensity = iris,
          .pupil_intensity = iris * pupil_iris_ratio,
          .texture_contrast = random.sampleUniform(0.03, 0.2) * (1 - pupil_iris_ratio),
          .limbus = random.sampleUniform(-0.05, 0.4) * (1 - 0.6 * pupil_iris_ratio),
          .collar = random.sampleUniform(-0.35, 0.3) * (1 - pupil_iris_ratio),
          .softness_mm = random.sampleLogUniform(0.08, 0.5),
          .limbus_softness_mm = random.sampleUniform(0.3, 1.6),
          .pupil_offset_mm = sampleNormalOffset(random, 0.22),
          .pupil_stretch = sampleNormalOffset(random, 0.02),
          .lights = sampleLights(random)};
}

// A desk-mounted camera has a nearly frontal view, and a head-mounted one often a very oblique view.
Point sampleRotationDeg(bool is_oblique, Random& random) {
  if (is_oblique) {
    const double side = random.sampleBernoulli(0.5) ? 1 : -1;
    const double rotation_deg = side * random.sampleUniform(45, 72);
    return {rotation_deg, random.sampleNormal(0, 18)};
  }
  const double sd_deg = random.sampleBernoulli(0.6) ? 12 : 30;
  return {std::clamp(random.sampleNormal(0, sd_deg), -62.0, 62.0),
          std::clamp(random.sampleNormal(0, 0.7 * sd_deg), -50.0, 50.0)};
}

// In an oblique view the eye opening is narrow and tall, and its far corner is shaded.
void applyObliqueView(FaceAppearance& face, Random& random) {
  face.half_width_mm *= random.sampleUniform(0.7, 1);
  face.upper_mm *= random.sampleUniform(1, 1.6);
  face.lower_mm *= random.sampleUniform(1, 1.6);
  face.corner_shadow = random.sampleUniform(0.1, 0.85);
}

EyeExample::Visibility classifyVisibility(const EllipseMatrix& pupil, const FaceAppearance& face, const Lids& lids,
                                          const EyeView& view) {
  constexpr int kProbeCount = 48;
  constexpr double kGoldenAngle = 2.39996;
  double visible_fraction = 0;
  for (int i = 0; i < kProbeCount; ++i) {
    const Point probe = pupil.fromUnit(makeUnitVector(i * kGoldenAngle) * std::sqrt((i + 0.5) / kProbeCount));
    if (view.size.contains(probe) && isBetweenLids(face, lids, view.toFace(probe)))
      visible_fraction += 1.0 / kProbeCount;
  }
  return visible_fraction > 0.36  ? EyeExample::Visible
         : visible_fraction > 0.2 ? EyeExample::Ambiguous
                                  : EyeExample::Hidden;
}

}  // namespace

EyeExample makeSyntheticExample(Random& random) {
  FaceAppearance face = sampleFaceAppearance(random);
  const bool is_oblique = random.sampleBernoulli(0.13);
  if (is_oblique) applyObliqueView(face, random);
  // Light scattered by spectacles reduces the pupil's contrast. A large pupil benefits most from the edge fit, so these
  // hardest cases are rendered close up more often.
  const bool has_spectacles = random.sampleBernoulli(0.35);
  const bool is_close_up = has_spectacles && random.sampleBernoulli(0.6);
  EyeballAppearance appearance =
      sampleEyeballAppearance(face, random.sampleBernoulli(has_spectacles ? 0.65 : 0.28), random);
  EyeView view{.size = {kExampleSidePx, kExampleSidePx},
               .px_per_mm = random.sampleLogUniform(is_close_up ? 6 : 2.5, 11),
               .rotation = makeUnitVector(random.sampleBernoulli(0.15) ? random.sampleUniform(0, 7)
                                                                       : random.sampleNormal(0, 0.25))};
  const EyeballPose pose{.rotation_deg = sampleRotationDeg(is_oblique, random),
                         .pupil_mm = random.sampleLogUniform(std::max(is_close_up ? 3 : 1.7, 7 / view.px_per_mm), 8)};
  // Either the eye is rotated or the camera is offset; in both cases the pupil lies along the eye opening.
  const Point pupil_displacement_mm = Eyeball({}).projectPupil(pose, {.origin_px = {}, .px_per_mm = 1}).centre;
  const Point pupil_mm{pupil_displacement_mm.x * random.sampleUniform(0.3, 1) + random.sampleNormal(0, 1),
                       random.sampleNormal(face.bend_mm - 0.3, 1.3)};
  appearance.centre_mm = pupil_mm - pupil_displacement_mm;
  const Point pupil_px{random.sampleUniform(25, kExampleSidePx - 25), random.sampleUniform(25, kExampleSidePx - 25)};
  view.origin_px = pupil_px - rotatePoint(pupil_mm, view.rotation) * view.px_per_mm;
  const double lid_quantile = random.sampleUniform();
  const Lids lids{.openness = lid_quantile < 0.05   ? 0
                              : lid_quantile < 0.45 ? 0.9 * std::sqrt(random.sampleUniform(0.02, 1))
                                                    : random.sampleUniform(0.85, 1.1)};

  const double pupil_contrast = appearance.iris_intensity - appearance.pupil_intensity;
  const Eyeball eyeball(std::move(appearance));
  EyeExample example{.image = eyeball.renderImage(renderFace(face, lids, view), pose, view),
                     .pupil = eyeball.projectPupil(pose, view),
                     .scale_px = pose.pupil_mm * view.px_per_mm};
  example.visibility = classifyVisibility(*example.pupil, face, lids, view);
  addSurroundings(example.image, view.origin_px, view.px_per_mm, random);
  addReflections(example, view.px_per_mm, pupil_contrast, has_spectacles, random);
  applyCameraEffects(example, pupil_contrast, random);
  return example;
}

}  // namespace gazewright::train
