#include "experiment/stimuli/breakfast/models/models.h"

namespace gazewright::experiment::breakfast {
namespace {

// Returns a glass part that is thick below `solid_below_cm` and at its lip.
Part makeVessel(Mesh mesh, Vec3 colour, float solid_below_cm, float height_cm) {
  // A ray crosses about four faces.
  const Vec3 tint = computeSqrt(computeSqrt(colour));
  return {.mesh = std::move(mesh),
          .material =
              [=](Vec3 position) {
                const float base = smoothstep(solid_below_cm + 0.3F, solid_below_cm - 0.3F, position.z());
                const float lip = smoothstep(height_cm - 0.3F, height_cm - 0.1F, position.z());
                return Surface{.colour = tint, .gloss = 0.55F * base + 1.3F * lip};
              },
          .is_glass = true};
}

Part makeWater(float radius, float level, const Path2& section) {
  return {.mesh = makeLatheMesh({{radius, level + 0.25F}, {radius - 0.2F, level}, {0, level}}, section),
          .material =
              [=](Vec3 position) {
                return Surface{.colour = {0.93F, 0.97F, 1},
                               .gloss = 0.4F + 2 * smoothstep(level, level + 0.1F, position.z())};
              },
          .is_glass = true};
}

Model makeTumbler(float base_radius, float rim_radius, float height, const Path2& section,
                  const ObjectAppearance& appearance) {
  constexpr float kWall = 0.24F;
  constexpr float kBase = 1.3F;
  const float fill_fraction = mix(0.5F, 0.68F, appearance.variation);
  return {makeVessel(makeLatheMesh({{0, 0},
                                    {base_radius, 0, 0.4F},
                                    {rim_radius, height},
                                    {rim_radius - kWall, height},
                                    {base_radius - kWall, kBase, 0.9F},
                                    {0, kBase}},
                                   section),
                     appearance.colour, kBase, height),
          makeWater(mix(base_radius, rim_radius, fill_fraction) - kWall, fill_fraction * height, section)};
}

}  // namespace

Model makeGlass(const ObjectAppearance& appearance) {
  if (appearance.is_alternate_form) return makeTumbler(3.7F, 3.7F, 6.5F, makeRoundedBox(1, 0.16F), appearance);
  return makeTumbler(2.8F, 3.6F, 8.6F, makeCircle(56), appearance);
}

Model makeBigGlass(const ObjectAppearance& appearance) {
  if (!appearance.is_alternate_form) return makeTumbler(3.3F, 4.2F, 15.5F, makeCircle(56), appearance);
  constexpr float kHeight = 21;
  return {makeVessel(makeLatheMesh({{0, 0},
                                    {3.3F, 0},
                                    {3.3F, 0.3F},
                                    {0.42F, 0.7F, 1},
                                    {0.42F, 8.5F, 1},
                                    {3.1F, 12, 4},
                                    {2.6F, kHeight},
                                    {2.4F, kHeight},
                                    {2.9F, 12.2F, 4},
                                    {0, 9}},
                                   makeCircle(48)),
                     appearance.colour, 9, kHeight),
          makeWater(2.6F, 16, makeCircle(48))};
}

}  // namespace gazewright::experiment::breakfast
