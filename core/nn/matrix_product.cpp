#include "core/nn/matrix_product.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/matrix_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gazewright::inline core::nn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kChannelBlock>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));
constexpr int kTileRows = kLanes == 16 ? 8 : 6;  // As many accumulators as fit in registers.

// A tile that extends past the last row repeats that row. This is safe because all loads precede all stores.
template <int VectorCount>
HWY_INLINE void multiplyTile(const MatrixProduct& product, int first_row, int first_column) {
  const Tag tag;
  const int last_row = static_cast<int>(product.left_rows.size()) - 1;
  const float* left[kTileRows];
  hn::Vec<Tag> sums[kTileRows][VectorCount];
#pragma GCC unroll 8
  for (int r = 0; r < kTileRows; ++r) {
    const int row = std::min(first_row + r, last_row);
    left[r] = product.left + product.left_rows[row];
    for (int v = 0; v < VectorCount; ++v) {
      const int column = first_column + v * kLanes;
      sums[r][v] = product.bias ? hn::LoadU(tag, product.bias + column) : hn::Zero(tag);
      if (product.addend) sums[r][v] += hn::LoadU(tag, product.addend + product.addend_rows[row] + column);
    }
  }
  const float* right = product.right + first_column;
  for (const int offset : product.left_columns) {
    hn::Vec<Tag> factors[VectorCount];
    for (int v = 0; v < VectorCount; ++v) factors[v] = hn::LoadU(tag, right + v * kLanes);
    right += product.width;
#pragma GCC unroll 8
    for (int r = 0; r < kTileRows; ++r) {
      const auto value = hn::Set(tag, left[r][offset]);
      for (int v = 0; v < VectorCount; ++v) sums[r][v] = hn::MulAdd(value, factors[v], sums[r][v]);
    }
  }
#pragma GCC unroll 8
  for (int r = 0; r < kTileRows; ++r) {
    float* out = product.out + product.out_rows[std::min(first_row + r, last_row)] + first_column;
    for (int v = 0; v < VectorCount; ++v) {
      hn::StoreU(product.apply_relu ? hn::Max(sums[r][v], hn::Zero(tag)) : sums[r][v], tag, out + v * kLanes);
    }
  }
}

void multiplyTiles(const MatrixProduct& shared_product) {
  const MatrixProduct product = shared_product;  // A copy cannot alias the output, so its fields stay in registers.
  const int row_count = static_cast<int>(product.left_rows.size());
  int column = 0;
  for (; column + 2 * kLanes <= product.width; column += 2 * kLanes) {
    for (int row = 0; row < row_count; row += kTileRows) multiplyTile<2>(product, row, column);
  }
  if (column == product.width) return;
  for (int row = 0; row < row_count; row += kTileRows) multiplyTile<1>(product, row, column);
}

}  // namespace gazewright::inline core::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gazewright::inline core::nn {

HWY_EXPORT(multiplyTiles);

void multiplyMatrices(const MatrixProduct& product) { HWY_DYNAMIC_DISPATCH(multiplyTiles)(product); }

std::vector<int> makeStridedOffsets(int count, int stride) {
  std::vector<int> offsets(count);
  for (int i = 0; i < count; ++i) offsets[i] = i * stride;
  return offsets;
}

}  // namespace gazewright::inline core::nn
#endif
