#pragma once

#include <cstdint>
#include <span>

namespace gazewright::inline core::nn {

// Fractional bits of the 16-bit values. Activations saturate at +-128, and weights must be within +-8.
inline constexpr int kActivationBits = 8;
inline constexpr int kWeightBits = 12;

// A MatrixProduct in fixed point. One instruction multiplies and adds a pair of neighbouring columns of `left`, which
// doubles the throughput of floats.
struct FixedPointProduct {
  const std::int16_t* left = nullptr;
  std::span<const int> left_rows;
  std::span<const int> left_column_pairs;  // The offset of the first column of each pair.
  const std::int16_t* right = nullptr;     // Indexed by [column of `out` / 16][pair][column of `out` % 16][2].
  int width = 0;
  std::int16_t* out = nullptr;
  const int* out_rows = nullptr;
  const std::int32_t* bias = nullptr;    // With kActivationBits + kWeightBits fractional bits.
  const std::int16_t* addend = nullptr;  // Optional. Its rows are at `left_rows`.
  bool apply_relu = false;
};

void multiplyFixedPoint(const FixedPointProduct& product);

// Rounds `values` to activations.
void quantiseActivations(std::span<const float> values, std::int16_t* activations);

}  // namespace gazewright::inline core::nn
