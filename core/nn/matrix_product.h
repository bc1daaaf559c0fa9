#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace gazewright::inline core::nn {

// The width of every product, and therefore every layer's channel count, is a multiple of this.
inline constexpr int kChannelBlock = 16;

[[nodiscard]] constexpr int roundUpToChannelBlock(int count) {
  return (count + kChannelBlock - 1) / kChannelBlock * kChannelBlock;
}

template <typename Value>
struct CacheLineAllocator {
  using value_type = Value;
  static constexpr std::align_val_t kAlignment{64};

  CacheLineAllocator() = default;
  template <typename Other>
  explicit CacheLineAllocator(CacheLineAllocator<Other> /*other*/) {}
  Value* allocate(std::size_t count) { return static_cast<Value*>(::operator new(count * sizeof(Value), kAlignment)); }
  void deallocate(Value* values, std::size_t /*count*/) { ::operator delete(values, kAlignment); }
  friend bool operator==(CacheLineAllocator, CacheLineAllocator) { return true; }
};

using Floats = std::vector<float, CacheLineAllocator<float>>;

// out = bias + addend + left * right. Element (i, k) of the left matrix is left[left_rows[i] + left_columns[k]], so it
// can represent convolution windows or a transpose without a copy.
struct MatrixProduct {
  const float* left = nullptr;
  std::span<const int> left_rows;
  std::span<const int> left_columns;
  const float* right = nullptr;  // Dense: one row of `width` values per column of `left`.
  int width = 0;
  float* out = nullptr;
  const int* out_rows = nullptr;  // Offset of each row in `out`.
  const float* bias = nullptr;    // Optional: one row, added to every row.
  const float* addend = nullptr;  // Optional; may alias `out`.
  const int* addend_rows = nullptr;
  bool apply_relu = false;
};

// Dispatches to the widest SIMD instruction set that the CPU supports.
void multiplyMatrices(const MatrixProduct& product);

// Returns the `count` offsets 0, stride, 2 * stride, ...: the row or column offsets of a dense matrix.
[[nodiscard]] std::vector<int> makeStridedOffsets(int count, int stride);

}  // namespace gazewright::inline core::nn
