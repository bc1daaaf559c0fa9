#pragma once

#include "experiment/stimuli/breakfast/render/mesh.h"

namespace gazewright::experiment::breakfast {

// The properties, other than size and pose, that vary between objects of one class.
struct ObjectAppearance {
  Vec3 colour;
  bool is_alternate_form = false;  // The shape used for Change::Form.
  float variation = 0;             // From 0 to 1; selects patterns and blemishes.
};

// Each model is life-size, with its front facing -y.
[[nodiscard]] Model makeBigPlate(const ObjectAppearance& appearance);
[[nodiscard]] Model makeSmallPlate(const ObjectAppearance& appearance);
[[nodiscard]] Model makeCup(const ObjectAppearance& appearance);
[[nodiscard]] Model makeLittleCup(const ObjectAppearance& appearance);
[[nodiscard]] Model makeButterDish(const ObjectAppearance& appearance);
[[nodiscard]] Model makeGlass(const ObjectAppearance& appearance);
[[nodiscard]] Model makeBigGlass(const ObjectAppearance& appearance);
[[nodiscard]] Model makeKnife(const ObjectAppearance& appearance);
[[nodiscard]] Model makeFork(const ObjectAppearance& appearance);
[[nodiscard]] Model makeSpoon(const ObjectAppearance& appearance);
[[nodiscard]] Model makeApple(const ObjectAppearance& appearance);
[[nodiscard]] Model makeOrange(const ObjectAppearance& appearance);
[[nodiscard]] Model makeToast(const ObjectAppearance& appearance);
[[nodiscard]] Model makeCarton(const ObjectAppearance& appearance);
[[nodiscard]] Model makeDustbin(const ObjectAppearance& appearance);

[[nodiscard]] inline Material makeUniformMaterial(Vec3 colour, float gloss) {
  return [=](Vec3) { return Surface{.colour = colour, .gloss = gloss}; };
}

// Returns 1 if |distance_cm| is below `half_width_cm` and 0 above it, with a transition about one pixel wide.
[[nodiscard]] inline float computeBandMask(float distance_cm, float half_width_cm) {
  return smoothstep(half_width_cm + 0.045F, half_width_cm - 0.045F, std::abs(distance_cm));
}

[[nodiscard]] inline float computeRadius(Vec3 position) { return computeLength(position.x(), position.y()); }

}  // namespace gazewright::experiment::breakfast
