#pragma once

#include <span>
#include <vector>

#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

// The source pixels and weights of each sample along one axis.
struct FilterTaps {
  int tap_count = 0;
  std::vector<int> first_indices;  // Ascending.
  std::vector<float> weights;      // `tap_count` per sample.
};

// Writes the samples of `image` to `patch` in row-major order. `scratch` is memory to reuse between calls.
void applySeparableFilter(const GreyImage& image, const FilterTaps& x_taps, const FilterTaps& y_taps,
                          std::vector<float>& scratch, std::span<float> patch);

}  // namespace gazewright::tracker
