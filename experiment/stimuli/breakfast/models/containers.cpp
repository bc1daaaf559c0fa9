#include "experiment/stimuli/breakfast/models/models.h"
#include "experiment/stimuli/breakfast/render/noise.h"

namespace gazewright::experiment::breakfast {
namespace {

constexpr Vec3 kPaper = decodeRgb(0xf6f1e4);

// Returns the carton's side texture at (`u_cm`, `v_cm`) from the centre of its bottom edge: a sliced orange with a leaf
// on a white panel, above placeholder text lines.
Vec3 sampleCartonTexture(float u_cm, float v_cm, Vec3 background) {
  Vec3 colour = mix(background, kPaper, computeBandMask(v_cm - 9 - 0.35F * std::sin(u_cm * 0.8F), 4));
  const float leaf_distance =
      std::max(computeLength(u_cm - 0.9F, v_cm - 12.7F), computeLength(u_cm - 2.3F, v_cm - 10.5F));
  colour = mix(colour, decodeRgb(0x3f8a2c), computeBandMask(leaf_distance, 1.9F));
  const float scaled_v_cm = (v_cm - 8.7F) * 0.85F;
  const float radius = computeLength(u_cm, scaled_v_cm);
  if (radius < 2.7F) {
    const float pith = computeBandMask(std::sin(4.5F * std::atan2(scaled_v_cm, u_cm)) * radius / 4.5F, 0.06F);
    colour = mix(colour, decodeRgb(0xf07c10), computeBandMask(radius, 2.6F));
    colour = mix(colour, decodeRgb(0xfdf0d0), computeBandMask(radius, 2.3F));
    colour = mix(colour, decodeRgb(0xfa9c1c), computeBandMask(radius, 2.08F) * (1 - pith));
  }
  const float lines = computeBandMask(v_cm - 3.4F, 0.3F) * computeBandMask(u_cm, 2.4F) +
                      computeBandMask(v_cm - 2.2F, 0.16F) * computeBandMask(u_cm, 1.6F);
  return mix(colour, kPaper, lines);
}

Surface makeCardboardSurface(Vec3 colour, Vec3 position) {
  return {.colour = colour, .gloss = 0.4F, .bump = sampleNoiseVector(position * 0.3F) * 0.04F};
}

Part makeScrewCap() {
  return {makeLatheMesh({{1.55F, -0.2F}, {1.55F, 0.2F}, {1.25F, 0.2F}, {1.25F, 1.3F}, {0, 1.3F}}, makeCircle(32)),
          makeUniformMaterial(kPaper, 0.5F)};
}

Model makeRoundCarton(Vec3 colour) {
  constexpr float kRadius = 4.7F;
  constexpr float kHeight = 17;
  Part cap = makeScrewCap();
  cap.object_from_part.translate(0, -1.5F, kHeight - 0.6F);
  return {{makeLatheMesh({{0, 0},
                          {kRadius, 0},
                          {kRadius, kHeight},
                          {kRadius - 0.3F, kHeight},
                          {kRadius - 0.35F, kHeight - 0.6F},
                          {0, kHeight - 0.6F}}),
           [=](Vec3 position) {
             return makeCardboardSurface(
                 sampleCartonTexture(kRadius * std::atan2(position.x(), -position.y()), position.z(), colour),
                 position);
           }},
          cap};
}

}  // namespace

Model makeCarton(const ObjectAppearance& appearance) {
  if (appearance.is_alternate_form) return makeRoundCarton(appearance.colour);
  constexpr float kHalfWidth = 3.9F;
  constexpr float kEaves = 15.5F;
  constexpr float kRidge = 19;
  constexpr float kTop = 20.6F;
  // The half depth at each height: walls, roof and sealed fin.
  const Path2 depths =
      makeOpenPath({{0, 0}, {kHalfWidth, 0}, {kHalfWidth, kEaves}, {0.14F, kRidge}, {0.14F, kTop, 0.08F}, {0, kTop}});
  const Path2 section = makeRoundedBox(1, 0.05F);
  const auto compute_vertex = [&](int ring, int point) {
    return Vec3(section[point] * Vec2(kHalfWidth, depths[ring].x()), depths[ring].y());
  };
  const Material printed_material = [colour = appearance.colour](Vec3 position) {
    const bool is_side_face = std::abs(position.x()) > kHalfWidth - 0.06F;
    if (position.z() < kEaves)
      return makeCardboardSurface(sampleCartonTexture(is_side_face ? position.y() : position.x(), position.z(), colour),
                                  position);
    if (position.z() > kRidge) return makeCardboardSurface(colour, position);
    // The gable is folded inwards and shaded by the roof.
    const float fold =
        smoothstep(0, 0.5F, kRidge - position.z() - std::abs(position.y()) * (kRidge - kEaves) / kHalfWidth - 0.2F);
    return makeCardboardSurface(
        colour * (is_side_face ? 1 - 0.75F * fold * smoothstep(kEaves - 0.5F, kEaves + 2, position.z()) : 1), position);
  };
  Part cap = makeScrewCap();
  cap.object_from_part.translate(0, -kHalfWidth / 2, (kEaves + kRidge) / 2);
  cap.object_from_part.rotate(43, 1, 0, 0);
  return {{makeLoftMesh(depths.size(), section.size(), compute_vertex), printed_material}, cap};
}

// A table bin shaped like a small street dustbin: a fluted drum with two grips, and a lid with a handle.
Model makeDustbin(const ObjectAppearance& appearance) {
  constexpr float kHeight = 14;
  const bool is_square = appearance.is_alternate_form;
  const float top_radius = is_square ? 4.6F : 5.3F;
  const float base_radius = top_radius - 1;
  const Path2 section = is_square ? makeRoundedBox(1, 0.14F) : makeCircle();
  const Material paint = makeUniformMaterial(appearance.colour, 0.6F);
  const Material fluted = [colour = appearance.colour](Vec3 position) {
    const float phase = 20 * std::atan2(position.y(), position.x());
    const float depth = smoothstep(1.5F, 2.1F, position.z()) * smoothstep(kHeight - 2.6F, kHeight - 3.2F, position.z());
    const float groove = depth * smoothstep(0, 1, std::cos(phase));
    return Surface{.colour = colour * (1 - 0.3F * groove),
                   .gloss = 0.6F,
                   .bump = normalize({-position.y(), position.x(), 0}) * (0.55F * depth * std::sin(phase))};
  };
  const float lid_radius = top_radius + 0.4F;
  Model model{
      {makeLatheMesh(
           {{0, 0}, {base_radius + 0.25F, 0}, {base_radius + 0.25F, 0.8F}, {base_radius, 1}, {top_radius, kHeight}},
           section),
       fluted},
      {makeLatheMesh({{lid_radius, kHeight - 0.9F},
                      {lid_radius, kHeight + 0.2F},
                      {lid_radius - 0.7F, kHeight + 0.25F},
                      {lid_radius - 1.1F, kHeight + 0.9F},
                      {lid_radius - 2.1F, kHeight + 1},
                      {lid_radius - 2.4F, kHeight + 1.4F},
                      {0, kHeight + 1.6F}},
                     section),
       paint}};
  const Material steel = [](Vec3) { return Surface{.colour = makeGrey(0.9F), .gloss = 0.8F, .is_metal = true}; };
  const float handle_height = kHeight + 1.3F;
  model.push_back(
      {makeBarMesh(
           {{2, handle_height}, {1.9F, handle_height + 2, 0.9F}, {-1.9F, handle_height + 2, 0.9F}, {-2, handle_height}},
           0.42F, 0.24F),
       steel});
  for (const float rotation_deg : {0.0F, 180.0F}) {
    Part grip{makeBarMesh({{top_radius - 0.6F, 8.2F},
                           {top_radius + 1.2F, 8.6F, 0.8F},
                           {top_radius + 1.3F, 11.2F, 0.8F},
                           {top_radius - 0.4F, 11.4F}},
                          0.5F, 0.22F),
              steel};
    grip.object_from_part.rotate(rotation_deg, 0, 0, 1);
    model.push_back(grip);
  }
  return model;
}

}  // namespace gazewright::experiment::breakfast
