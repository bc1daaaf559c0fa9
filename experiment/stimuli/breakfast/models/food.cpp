#include "experiment/stimuli/breakfast/models/models.h"
#include "experiment/stimuli/breakfast/render/noise.h"

namespace gazewright::experiment::breakfast {
namespace {

// Returns a deformed sphere around the origin. `compute_radius` maps a direction to its radius.
Mesh makeSphereMesh(int ring_count, const std::function<float(Vec3)>& compute_radius) {
  const Path2 section = makeCircle(ring_count * 3 / 2);
  return makeLoftMesh(ring_count, section.size(), [&](int ring, int point) {
    const float angle = kTwoPi / 2 * ring / (ring_count - 1);
    const Vec3 radial(section[point] * std::sin(angle), -std::cos(angle));
    return radial * compute_radius(radial);
  });
}

// Returns a leaf that extends from the origin along x.
Part makeLeaf(float length_cm) {
  constexpr int kRingCount = 14;
  const Path2 section = makeCircle(12);
  const auto compute_vertex = [&](int ring, int point) {
    const float t = ring / (kRingCount - 1.0F);
    const float width = length_cm * (0.01F + 0.95F * t * (1 - t) * (1.25F - 0.5F * t));
    const float y = width * section[point].x();
    return Vec3(t * length_cm, y, length_cm * t * (0.5F - 0.42F * t) + 0.3F * std::abs(y) + 0.03F * section[point].y());
  };
  return {makeLoftMesh(kRingCount, section.size(), compute_vertex), [](Vec3 point) {
            const float midrib_distance = std::abs(point.y());
            const float vein = std::max(computeBandMask(midrib_distance, 0.04F),
                                        0.4F * smoothstep(0.8F, 1, std::sin(9 * (point.x() - midrib_distance))));
            return Surface{.colour = mix(decodeRgb(0x3d6e24), decodeRgb(0x8cae4e), vein), .gloss = 0.45F};
          }};
}

Model poseOnTable(Model model, float centre_height_cm, float tilt_deg) {
  QMatrix4x4 pose;
  pose.translate(0, 0, centre_height_cm);
  pose.rotate(tilt_deg, 1, 0.4F, 0);
  for (Part& part : model) part.object_from_part = pose * part.object_from_part;
  return model;
}

// Returns the depth of the apple's surface, in direction `radial`, inside the bite volumes.
float computeBiteDepth(Vec3 radial) {
  float depth = -9;
  for (const Vec3 centre :
       {Vec3(4.5F, 0.2F, 1.5F), Vec3(3.8F, -2.4F, 1.3F), Vec3(1.8F, -4.1F, 1.9F), Vec3(3.6F, -3.1F, -0.8F)}) {
    const Vec3 offset = radial * 4.2F - centre;
    depth = std::max(depth, 2.3F - std::sqrt(dot(offset, offset)));
  }
  return depth;
}

}  // namespace

Model makeApple(const ObjectAppearance& appearance) {
  const Vec3 noise_offset(60 * appearance.variation, 0, 0);
  const auto compute_radius = [&](Vec3 radial) {
    const float from_axis = computeRadius(radial);
    const float dimple = (radial.z() > 0 ? 1.55F : 0.8F) * std::exp(-from_axis * from_axis / 0.09F);
    const float intact_radius =
        4.15F + 0.28F * radial.z() * from_axis - dimple + 0.13F * sampleNoise(radial * 1.6F + noise_offset);
    return intact_radius - (appearance.is_alternate_form ? 1.5F * smoothstep(0, 1.9F, computeBiteDepth(radial)) : 0);
  };
  const Material skin = [=](Vec3 position) {
    if (appearance.is_alternate_form && computeBiteDepth(normalize(position)) > 0) {
      // Approximates subsurface scattering with an albedo above 1.
      return Surface{
          .colour = decodeRgb(0xfcecbc) * 1.3F, .gloss = 0.2F, .bump = sampleNoiseVector(position * 2.5F) * 0.15F};
    }
    const Vec3 horizontal_direction = normalize({position.x(), position.y(), 0});
    const float streaks = sampleNoise(horizontal_direction * 9 + Vec3(0, 0, position.z() * 0.45F) + noise_offset);
    const float blush = sampleNoise(position * 0.3F + noise_offset) + 0.45F * streaks +
                        1.6F * smoothstep(1.9F, 0.4F, computeRadius(position));
    const Vec3 colour =
        mix(appearance.colour * (0.85F + 0.2F * streaks), decodeRgb(0xd0b040), 0.6F * smoothstep(0.25F, 1.7F, blush));
    return Surface{
        .colour = mix(colour, decodeRgb(0xe0b878), 0.3F * smoothstep(0.72F, 0.9F, sampleNoise(position * 7))),
        .gloss = 0.66F};
  };
  Part sprig = makeLeaf(3.4F);
  sprig.object_from_part.translate(0.1F, 0, 3.9F);
  sprig.object_from_part.rotate(130 + 50 * appearance.variation, 0, 0, 1);
  return poseOnTable({{makeSphereMesh(appearance.is_alternate_form ? 56 : 36, compute_radius), skin},
                      {makeBarMesh({{0, 2.4F}, {0, 4, 1}, {0.7F, 5.1F}}, 0.15F, 0.15F),
                       makeUniformMaterial(decodeRgb(0x5a3c1e), 0.1F)},
                      sprig},
                     3.8F, 8 + 10 * appearance.variation);
}

Model makeOrange(const ObjectAppearance& appearance) {
  const Vec3 noise_offset(60 * appearance.variation, 0, 0);
  const auto compute_radius = [&](Vec3 radial) {
    return 4.3F - 0.2F * radial.z() * radial.z() - 0.22F * smoothstep(0.3F, 0, computeRadius(radial)) +
           0.06F * sampleNoise(radial * 2 + noise_offset);
  };
  const Material peel = [=](Vec3 position) {
    const Vec3 pores = sampleNoiseVector(position * 6.5F);
    const Vec3 colour = appearance.colour * Vec3(1, 1 + 0.14F * sampleNoise(position * 0.5F + noise_offset), 1) *
                        (1 + 0.04F * pores.x());
    const float from_stalk = computeRadius(position);
    const float star = from_stalk > 0.7F ? 0 : 0.36F + 0.09F * std::cos(5 * std::atan2(position.y(), position.x()));
    const Vec3 calyx = mix(decodeRgb(0x5f6e28), decodeRgb(0xb8a870), computeBandMask(from_stalk, 0.12F));
    return Surface{
        .colour = mix(colour, calyx, computeBandMask(from_stalk, star)), .gloss = 0.48F, .bump = pores * 0.13F};
  };
  return poseOnTable({{makeSphereMesh(36, compute_radius), peel}}, 4.1F, 5 + 25 * appearance.variation);
}

Model makeToast(const ObjectAppearance& appearance) {
  constexpr float kHalfWidth = 5.2F;
  constexpr float kThickness = 1.4F;
  // A slice of a tin loaf: straight sides and a wider, rounded top.
  const Path2 section = makeClosedPath({{0.95F, -1, 0.2F},
                                        {0.93F, -0.3F, 0.4F},
                                        {0.88F, 0.38F, 0.1F},
                                        {1.12F, 0.6F, 0.4F},
                                        {0.85F, 1.08F, 0.5F},
                                        {0, 1.17F, 0.5F},
                                        {-0.85F, 1.08F, 0.5F},
                                        {-1.12F, 0.6F, 0.4F},
                                        {-0.88F, 0.38F, 0.1F},
                                        {-0.93F, -0.3F, 0.4F},
                                        {-0.95F, -1, 0.2F},
                                        {0, -0.96F, 0.5F}});
  const Vec3 noise_offset(60 * appearance.variation, 0, 0);
  // The face is slightly lower than the crust, so the two can be distinguished by height.
  Mesh slice = makeLatheMesh({{0, 0},
                              {kHalfWidth - 0.15F, 0},
                              {kHalfWidth + 0.05F, 0.6F, 0.3F},
                              {kHalfWidth, kThickness + 0.06F},
                              {kHalfWidth - 0.3F, kThickness + 0.06F}},
                             section);
  Mesh face = makeLatheMesh({{kHalfWidth - 0.3F, kThickness + 0.06F}, {0, kThickness - 0.04F}}, section);
  for (Mesh* mesh : {&slice, &face}) {
    for (Vec3& position : mesh->vertices)
      position += sampleNoiseVector(position * 0.8F + noise_offset) * Vec3(0.12F, 0.12F, 0);
  }
  const Material crust = [=](Vec3 position) {
    const Vec3 crust_bump = sampleNoiseVector(position * 3);
    return Surface{
        .colour = mix(decodeRgb(0x8a4c1a), decodeRgb(0xbc7c36), 0.5F + 0.5F * sampleNoise(position + noise_offset)),
        .bump = crust_bump * 0.2F};
  };
  const Material crumb = [=](Vec3 position) {
    const Vec2 point = (position + noise_offset).toVector2D();
    const auto sample_grain = [&](float per_cm, float offset) {
      return sampleNoise((0.8F * point.x() + 0.6F * point.y()) * per_cm + offset,
                         (0.8F * point.y() - 0.6F * point.x()) * per_cm);
    };
    const float holes = smoothstep(0.15F, 0.75F, 0.6F * sample_grain(2.6F, 0) + 0.6F * sample_grain(5.7F, 9));
    const float heat = smoothstep(kThickness + 0.075F, kThickness + 0.015F, position.z());
    const float browned =
        saturate(heat * (0.9F + 0.14F * sample_grain(0.45F, 5) + 0.1F * sample_grain(1.7F, 3)) - 0.3F * holes);
    return Surface{
        .colour = mix(decodeRgb(0xe8cc98), appearance.colour, browned) * mix(makeGrey(1), {0.76F, 0.62F, 0.42F}, holes),
        .bump = Vec3(sample_grain(5, 20), sample_grain(5, 40), 0) * 0.4F};
  };
  return {{slice, crust}, {face, crumb}};
}

}  // namespace gazewright::experiment::breakfast
