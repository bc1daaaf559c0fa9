#pragma once

#include <array>

#include "core/base/random.h"
#include "experiment/stimuli/breakfast/render/vec3.h"

namespace gazewright::experiment::breakfast {

// Avoids the library call that std::floor needs on older processors.
[[nodiscard]] constexpr int floorToInt(float value) {
  const int truncated = static_cast<int>(value);
  return truncated - static_cast<int>(value < truncated);
}

// Returns smooth value noise from -1 to 1, with a feature size of about one unit.
[[nodiscard]] inline float sampleNoise(float x, float y) {
  constexpr int kLatticeSize = 128;
  static const auto lattice = [] {
    std::array<float, std::size_t{kLatticeSize} * kLatticeSize> values{};
    Random random(1);
    for (float& value : values) value = random.sampleUniform(-1, 1);
    return values;
  }();
  const int column = floorToInt(x);
  const int row = floorToInt(y);
  const auto apply_easing = [](float t) { return t * t * (3 - 2 * t); };
  const auto get_lattice_value = [&](int dx, int dy) {
    return lattice[((row + dy) & (kLatticeSize - 1)) * kLatticeSize + ((column + dx) & (kLatticeSize - 1))];
  };
  const float x_weight = apply_easing(x - column);
  return mix(mix(get_lattice_value(0, 0), get_lattice_value(1, 0), x_weight),
             mix(get_lattice_value(0, 1), get_lattice_value(1, 1), x_weight), apply_easing(y - row));
}

[[nodiscard]] inline float sampleNoise(Vec3 position) {
  const int layer = floorToInt(position.z());
  const auto sample_layer = [&](int z) {
    return sampleNoise(position.x() + 37.0F * (z & 31), position.y() + 59.0F * (z & 31));
  };
  return mix(sample_layer(layer), sample_layer(layer + 1), smoothstep(0, 1, position.z() - layer));
}

// Returns a smoothly varying vector for perturbing normals.
[[nodiscard]] inline Vec3 sampleNoiseVector(Vec3 position) {
  return {sampleNoise(position), sampleNoise(position + Vec3(17.3F, 5.7F, 0.4F)),
          sampleNoise(position + Vec3(3.6F, 29.2F, 0.7F))};
}

}  // namespace gazewright::experiment::breakfast
