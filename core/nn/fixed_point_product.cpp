#include "core/nn/fixed_point_product.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/nn/matrix_product.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/fixed_point_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gazewright::inline core::nn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using SumTag = hn::CappedTag<std::int32_t, kChannelBlock>;
using PairTag = hn::Repartition<std::int16_t, SumTag>;
using ActivationTag = hn::Rebind<std::int16_t, SumTag>;
constexpr int kSumLanes = static_cast<int>(hn::MaxLanes(SumTag()));
constexpr int kBlockVectors = kChannelBlock / kSumLanes;
constexpr int kBlockRows = std::min(6, 12 / kBlockVectors);  // The accumulators that fit in registers.

// Computes RowCount rows of the kChannelBlock columns from `first_column`.
template <int RowCount>
HWY_INLINE void multiplyBlock(const FixedPointProduct& product, int first_row, int first_column) {
  const SumTag tag;
  const std::int16_t* left[RowCount];
  hn::Vec<SumTag> sums[RowCount][kBlockVectors];
#pragma GCC unroll 8
  for (int r = 0; r < RowCount; ++r) {
    left[r] = product.left + product.left_rows[first_row + r];
    for (int v = 0; v < kBlockVectors; ++v) sums[r][v] = hn::LoadU(tag, product.bias + first_column + v * kSumLanes);
  }
  const std::int16_t* right = product.right + product.left_column_pairs.size() * 2 * first_column;
  for (const int offset : product.left_column_pairs) {
    hn::Vec<PairTag> factors[kBlockVectors];
    for (auto& factor : factors) {
      factor = hn::LoadU(PairTag(), right);
      right += std::ptrdiff_t{2} * kSumLanes;
    }
#pragma GCC unroll 8
    for (int r = 0; r < RowCount; ++r) {
      float pair = 0;  // Unlike an integer, a float is broadcast by the load unit alone.
      std::memcpy(&pair, left[r] + offset, sizeof(pair));
      const auto pairs = hn::BitCast(PairTag(), hn::Set(hn::RebindToFloat<SumTag>(), pair));
      for (int v = 0; v < kBlockVectors; ++v) {
        auto other_sum = hn::Zero(tag);
        const auto sum = hn::ReorderWidenMulAccumulate(tag, pairs, factors[v], hn::Zero(tag), other_sum);
        sums[r][v] += hn::RearrangeToOddPlusEven(sum, other_sum);
      }
    }
  }
  const auto floor = hn::Set(tag, product.apply_relu ? 0 : std::numeric_limits<std::int16_t>::min());
#pragma GCC unroll 8
  for (int r = 0; r < RowCount; ++r) {
    for (int v = 0; v < kBlockVectors; ++v) {
      const int column = first_column + v * kSumLanes;
      auto sum = hn::ShiftRight<kWeightBits>(sums[r][v]);
      if (product.addend) {
        sum += hn::PromoteTo(tag, hn::LoadU(ActivationTag(), product.addend + (left[r] - product.left) + column));
      }
      hn::StoreU(hn::DemoteTo(ActivationTag(), hn::Max(sum, floor)), ActivationTag(),
                 product.out + product.out_rows[first_row + r] + column);
    }
  }
}

void multiplyBlocks(const FixedPointProduct& shared_product) {
  const FixedPointProduct product = shared_product;  // A copy cannot alias the output, so it stays in registers.
  const int row_count = static_cast<int>(product.left_rows.size());
  for (int column = 0; column < product.width; column += kChannelBlock) {
    int row = 0;
    for (; row + kBlockRows <= row_count; row += kBlockRows) multiplyBlock<kBlockRows>(product, row, column);
    for (; row < row_count; ++row) multiplyBlock<1>(product, row, column);
  }
}

void quantiseValues(std::span<const float> values, std::int16_t* activations) {
  const auto quantise_vector = [&](auto tag, std::size_t index) HWY_ATTR {
    const hn::Rebind<std::int16_t, decltype(tag)> activation_tag;
    const auto scaled = hn::LoadU(tag, &values[index]) * hn::Set(tag, 1 << kActivationBits);
    hn::StoreU(hn::DemoteTo(activation_tag, hn::NearestInt(scaled)), activation_tag, activations + index);
  };
  std::size_t i = 0;
  for (; i + kSumLanes <= values.size(); i += kSumLanes) quantise_vector(hn::RebindToFloat<SumTag>(), i);
  for (; i < values.size(); ++i) quantise_vector(hn::CappedTag<float, 1>(), i);
}

}  // namespace gazewright::inline core::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gazewright::inline core::nn {

HWY_EXPORT(multiplyBlocks);
HWY_EXPORT(quantiseValues);

void multiplyFixedPoint(const FixedPointProduct& product) { HWY_DYNAMIC_DISPATCH(multiplyBlocks)(product); }

void quantiseActivations(std::span<const float> values, std::int16_t* activations) {
  HWY_DYNAMIC_DISPATCH(quantiseValues)(values, activations);
}

}  // namespace gazewright::inline core::nn
#endif
