#include "experiment/stimuli/breakfast/catalogue.h"

namespace gazewright::experiment::breakfast {
namespace {

Vec3 getItemColour(const SceneItem& item) {
  if (item.colour == item.object_class->colour) return decodeRgb(item.object_class->base_rgb);
  if (item.colour == "red") return decodeRgb(0xc8281f);
  return decodeRgb(item.colour == "green" ? 0x62a834 : 0x2c58b8);
}

}  // namespace

const std::array<ObjectClass, 15>& getObjectClasses() {
  using enum SizeGroup;
  // clang-format off
  static constexpr std::array<ObjectClass, 15> kClasses{{
      {"big plate", "green", "circular", makeBigPlate, 0x4c8c56, {0, 0.42F}, 0.02F, 180},
      {"fork", "silver", "longish", makeFork, 0xeeeff2, {-0.33F, 0.44F}, 0.02F, 11},
      {"knife", "silver", "longish", makeKnife, 0xeeeff2, {0.32F, 0.44F}, 0.02F, 11},
      {"spoon", "silver", "longish", makeSpoon, 0xeeeff2, {0.44F, 0.44F}, 0.03F, 14},
      {"small plate", "green", "circular", makeSmallPlate, 0x4c8c56, {-0.68F, 0.15F}, 0.15F, 20, Large, "angular", {"red", "blue"}},
      {"carton", "orange", "angular", makeCarton, 0xf2861a, {0.15F, -0.58F}, 0.35F, 38, Large, "complex", {"green", "blue"}},
      {"dustbin", "light blue", "complex", makeDustbin, 0x8cbadc, {-0.65F, -0.55F}, 0.3F, 25, Large, "angular", {"red", "green"}},
      {"butter dish", "red", "angular", makeButterDish, 0xc4261f, {-0.2F, -0.45F}, 0.25F, 30, Large, "circular", {"green", "blue"}},
      {"cup", "blue", "complex", makeCup, 0x2a52ac, {0.62F, -0.05F}, 0.14F, 35, Medium, "angular", {"red", "green"}},
      {"big glass", "transparent", "complex", makeBigGlass, 0xf8fcfc, {0.55F, -0.55F}, 0.22F, 30, Medium, "longish", {"red", "blue"}},
      {"toast", "orange", "angular", makeToast, 0xb87026, {-0.65F, 0.62F}, 0.18F, 35},
      {"glass", "transparent", "complex", makeGlass, 0xf8fcfc, {0.35F, -0.3F}, 0.25F, 35, Small, "angular", {"red", "blue"}},
      {"little cup", "blue", "complex", makeLittleCup, 0x2a52ac, {0.75F, 0.45F}, 0.25F, 35, Small, "circular", {"red", "green"}},
      {"apple", "red", "circular", makeApple, 0xbe1e1c, {-0.4F, -0.2F}, 0.35F, 25, Small, "complex", {"green", "green"}},
      {"orange", "orange", "circular", makeOrange, 0xf68410, {0.7F, -0.3F}, 0.45F, 180},
  }};
  // clang-format on
  return kClasses;
}

SceneItem SceneItem::sampleFromClass(const ObjectClass& object_class, Random& random) {
  SceneItem item{.object_class = &object_class, .colour = object_class.colour};
  item.variation = random.sampleUniform();
  item.scale = random.sampleUniform(0.94, 1.06);
  item.rotation_deg = random.sampleUniform(-object_class.max_rotation_deg, object_class.max_rotation_deg);
  // An unrotated box shows no side face, and appears flat.
  if (object_class.build_model == makeCarton || object_class.build_model == makeGlass)
    item.rotation_deg = mix(item.rotation_deg, std::copysign(object_class.max_rotation_deg, item.rotation_deg), 0.5F);
  return item;
}

Model SceneItem::buildModel() const {
  QMatrix4x4 pose;
  pose.rotate(rotation_deg, 0, 0, 1);
  pose.scale(scale);
  Model parts = object_class->build_model(
      {.colour = getItemColour(*this), .is_alternate_form = is_alternate_form, .variation = variation});
  for (Part& part : parts) part.object_from_part = pose * part.object_from_part;
  return parts;
}

}  // namespace gazewright::experiment::breakfast
