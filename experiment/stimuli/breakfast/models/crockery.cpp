#include "experiment/stimuli/breakfast/models/models.h"
#include "experiment/stimuli/breakfast/render/noise.h"

namespace gazewright::experiment::breakfast {
namespace {

constexpr Vec3 kPorcelain = decodeRgb(0xf0ebe0);

// Adds slight colour and normal variation, as in a real glaze.
Surface makeGlazedSurface(Vec3 colour, Vec3 position) {
  const float x = position.x() * 0.35F + position.z() * 0.3F;
  const float y = position.y() * 0.35F;
  const float wave = sampleNoise(x, y);
  const float mottle = sampleNoise(x * 9 + y * 5, y * 9 - x * 5);
  return {.colour = colour * (1 + 0.07F * wave + 0.035F * mottle),
          .gloss = 0.93F,
          .bump = Vec3(wave, sampleNoise(y + 9, x), 0) * 0.02F};
}

// Returns a plate, saucer or tray, whose glaze is lighter on the rim and darker in the well.
Part makeDish(float radius, float height, float well_radius, const Path2& section, Vec3 colour) {
  const float floor_height = 0.5F;
  const float shoulder_height = mix(floor_height, height, 0.68F);
  const float wall_width = 0.11F * radius;
  return {makeLatheMesh({{0, 0},
                         {well_radius * 0.9F, 0},
                         {well_radius + wall_width, shoulder_height - 0.5F},
                         {radius, height - 0.4F},
                         {radius, height, 0.25F},
                         {radius - 0.5F, height, 0.25F},
                         {well_radius + wall_width, shoulder_height, 0.45F},
                         {well_radius, floor_height, 1.1F},
                         {0, floor_height - 0.05F}},
                        section),
          [=](Vec3 position) {
            const float pooled = smoothstep(floor_height, floor_height + 0.08F, position.z()) *
                                 smoothstep(shoulder_height, floor_height, position.z());
            const float rim = smoothstep(height - 0.035F, height - 0.005F, position.z());
            return makeGlazedSurface(mix(colour * (1 - 0.22F * pooled), kPorcelain, 0.35F * rim), position);
          }};
}

Part makeCoffee(float radius, float level, const Path2& section, float variation, bool has_froth) {
  return {makeLatheMesh({{radius, level + 0.1F}, {radius - 0.7F, level}, {0, level}}, section), [=](Vec3 position) {
            const float swirl = sampleNoise(position.x() * 0.9F + 50 * variation, position.y() * 0.9F);
            // Froth accumulates on the meniscus.
            const float froth = smoothstep(0.01F, 0.09F, (position.z() - level) * (1 + 0.5F * swirl));
            const Vec3 coffee =
                has_froth ? mix(decodeRgb(0x7c4a22), decodeRgb(0xa8733c), 0.5F + 0.5F * swirl) : decodeRgb(0x3a1b09);
            return Surface{.colour = mix(coffee, decodeRgb(0xb98a55), 0.8F * froth), .gloss = has_froth ? 0.3F : 0.6F};
          }};
}

// Returns the coloured exterior and white interior of a cup. `wall` is its profile from the base to the lip.
Model makeBowl(const std::vector<PathCorner>& wall, const Path2& section, Vec3 colour) {
  constexpr float kThickness = 0.32F;
  const PathCorner lip = wall.back();
  std::vector<PathCorner> inside{{lip.x, lip.y}, {lip.x, lip.y + 0.25F}, {lip.x - kThickness, lip.y + 0.25F}};
  for (std::size_t i = wall.size() - 1; i > 1; --i) inside.push_back({wall[i].x - kThickness, wall[i].y, 2});
  inside.push_back({0, wall[1].y + kThickness});
  return {{makeLatheMesh(wall, section), [=](Vec3 position) { return makeGlazedSurface(colour, position); }},
          {makeLatheMesh(inside, section), makeUniformMaterial(kPorcelain, 0.9F)}};
}

Part makeHandle(Vec2 low, Vec2 high, float width, Vec3 colour) {
  const float outer = high.x() + width;
  return {makeBarMesh({{low.x(), low.y()},
                       {outer - 0.1F, mix(low.y(), high.y(), 0.35F), 3},
                       {outer + 0.1F, high.y() + 0.7F, 3},
                       {high.x(), high.y()}},
                      0.5F, 0.34F),
          makeUniformMaterial(colour, 0.9F)};
}

}  // namespace

Model makeBigPlate(const ObjectAppearance& appearance) {
  return {makeDish(12, 2.3F, 7.4F, makeCircle(128), appearance.colour)};
}

Model makeSmallPlate(const ObjectAppearance& appearance) {
  if (appearance.is_alternate_form) return {makeDish(7.5F, 1.9F, 4.7F, makeRoundedBox(1, 0.14F), appearance.colour)};
  return {makeDish(8.6F, 1.9F, 5.2F, makeCircle(104), appearance.colour)};
}

Model makeCup(const ObjectAppearance& appearance) {
  const bool is_square = appearance.is_alternate_form;
  const Path2 section = is_square ? makeRoundedBox(1, 0.25F) : makeCircle();
  Model model = is_square
                    ? makeBowl({{3, 0.5F}, {3.5F, 0.7F}, {3.5F, 4}, {3.5F, 7.2F}}, section, appearance.colour)
                    : makeBowl({{2.2F, 0.5F}, {2.3F, 1}, {4.2F, 2.2F, 3}, {4.6F, 6.6F}}, section, appearance.colour);
  model.push_back(is_square ? makeCoffee(3.25F, 5.9F, section, appearance.variation, false)
                            : makeCoffee(4.25F, 5.3F, section, appearance.variation, false));
  model.push_back(is_square ? makeHandle({3.3F, 2.4F}, {3.3F, 6}, 3.2F, appearance.colour)
                            : makeHandle({3.7F, 2.4F}, {4.4F, 5.5F}, 3.1F, appearance.colour));
  model.push_back(makeDish(is_square ? 6 : 7.1F, 1.5F, 3.6F, section, appearance.colour));
  return model;
}

Model makeLittleCup(const ObjectAppearance& appearance) {
  if (appearance.is_alternate_form) {
    Model model = makeBowl({{1.8F, 0}, {1.9F, 0.5F}, {4.3F, 1.2F, 3}, {4.7F, 3.8F}}, makeCircle(), appearance.colour);
    model.push_back(makeCoffee(4.3F, 2.9F, makeCircle(), appearance.variation, true));
    return model;
  }
  Model model = makeBowl({{2, 0}, {2.1F, 0.4F}, {3, 1.2F, 2}, {3.3F, 5.8F}}, makeCircle(56), appearance.colour);
  model.push_back(makeCoffee(2.95F, 4.5F, makeCircle(56), appearance.variation, true));
  model.push_back(makeHandle({2.7F, 1.7F}, {3.1F, 4.7F}, 2.6F, appearance.colour));
  return model;
}

Model makeButterDish(const ObjectAppearance& appearance) {
  const Material butter = [variation = appearance.variation](Vec3 position) {
    const float scrape = sampleNoise(position.x() * 0.5F + 40 * variation, position.y() * 4 + position.z() * 4);
    const float dent = sampleNoise(position.x() * 0.9F, position.y() * 0.7F + 40 * variation);
    return Surface{.colour = decodeRgb(0xfadf8c), .gloss = 0.4F, .bump = Vec3(0.14F * dent, 0.12F * scrape, 0)};
  };
  const auto make_block = [&](float half_length, float half_depth, float height) {
    const Path2 section = makeRoundedBox(half_depth / half_length, 0.35F / half_length);
    return Part{makeLatheMesh({{half_length, 0}, {half_length, height, 0.3F}, {0, height}}, section), butter};
  };
  Part pack = make_block(3.4F, 2.7F, 3.3F);
  pack.object_from_part.translate(-1.3F, 0, 0.4F);
  // A cut slice of butter, tilted away from the block.
  Part pat = make_block(1.5F, 2.6F, 0.65F);
  pat.object_from_part.translate(3.6F, -0.1F, 1.2F);
  pat.object_from_part.rotate(30, 0, 1, 0);
  return {appearance.is_alternate_form ? makeDish(8, 2, 5.6F, makeCircle(96), appearance.colour)
                                       : makeDish(8.6F, 2.1F, 6.5F, makeRoundedBox(0.68F, 0.14F), appearance.colour),
          pack, pat};
}

}  // namespace gazewright::experiment::breakfast
