#include "core/gaze/events/bin_features.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/gaze/events/bin_features.cpp"
#include <hwy/foreach_target.h>
// The include order is significant.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gazewright::inline core::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;

// Intermediate series. A numeric suffix N denotes the sum over a window of N values that starts at each index.
enum Series {
  X,
  X2,
  X4,
  X8,
  Y,
  Y2,
  Y4,
  Y8,
  Valid,
  Valid8,
  Valid64,
  Time,
  Time64,
  Loss,
  Loss8,
  SecondDifference,
  SecondDifference8,
  SecondDifference64,
  SeriesCount
};

constexpr float kMinDistanceDeg = 0.01F;  // Floor for distances, which keeps the logarithm of noise-free data finite.

Floats loadVector(const float* values) { return hn::LoadU(Tag(), values); }
Floats broadcastScalar(float value) { return hn::Set(Tag(), value); }

// Approximates log2(value) / 5: exact at powers of two and linear between them.
Floats approximateLog(Floats value) {
  const Floats bits = hn::ConvertTo(Tag(), hn::BitCast(hn::RebindToSigned<Tag>(), value));
  return hn::MulAdd(bits, broadcastScalar(0.2F * 0x1p-23F), broadcastScalar(-0.2F * 127));
}

Floats computeLogNorm(Floats x, Floats y) {
  return approximateLog(hn::MulAdd(x, x, hn::MulAdd(y, y, broadcastScalar(kMinDistanceDeg * kMinDistanceDeg))));
}

// Converts window sums of `from_width` values to sums of `to_width` values by repeated doubling. `in` may alias `out`.
void widenWindowSums(const float* in, float* out, std::size_t length, std::size_t from_width, std::size_t to_width) {
  for (; from_width < to_width; from_width *= 2, in = out) {
    for (std::size_t i = 0; i + from_width < length; i += hn::Lanes(Tag())) {
      hn::StoreU(hn::Add(loadVector(in + i), loadVector(in + i + from_width)), Tag(), out + i);
    }
  }
}

// Returns the log distance between the mean of 2^a_scale bins starting at `a` and that of 2^b_scale bins starting at
// `b`.
HWY_INLINE Floats computeLogDistance(const PlanarBuffer& scratch, std::size_t a, int a_scale, std::size_t b,
                                     int b_scale) {
  const Floats a_weight = broadcastScalar(1.0F / static_cast<float>(1 << a_scale));
  const Floats b_weight = broadcastScalar(1.0F / static_cast<float>(1 << b_scale));
  return computeLogNorm(hn::MulSub(loadVector(scratch[X + a_scale] + a), a_weight,
                                   hn::Mul(loadVector(scratch[X + b_scale] + b), b_weight)),
                        hn::MulSub(loadVector(scratch[Y + a_scale] + a), a_weight,
                                   hn::Mul(loadVector(scratch[Y + b_scale] + b), b_weight)));
}

// The result is zero at constant velocity.
Floats computeSecondDifference(const float* values) {
  return hn::NegMulAdd(loadVector(values), broadcastScalar(2), hn::Add(loadVector(values - 1), loadVector(values + 1)));
}

void fillSeries(std::span<const BinFeatures::Entry> entries, PlanarBuffer& scratch) {
  const std::size_t length = entries.size();
  scratch.resize(SeriesCount, length);
  for (std::size_t i = 0; i < length; ++i) {
    scratch[X][i] = entries[i].x_deg;
    scratch[Y][i] = entries[i].y_deg;
    scratch[Time][i] = entries[i].duration_ms;
    scratch[Loss][i] = entries[i].loss_before_ms;
  }
  for (std::size_t i = 1; i < length; i += hn::Lanes(Tag())) {
    const auto is_valid = hn::Gt(loadVector(scratch[Time] + i), broadcastScalar(0));
    hn::StoreU(hn::IfThenElseZero(is_valid, broadcastScalar(1)), Tag(), scratch[Valid] + i);
    hn::StoreU(hn::IfThenElseZero(is_valid, computeLogNorm(computeSecondDifference(scratch[X] + i),
                                                           computeSecondDifference(scratch[Y] + i))),
               Tag(), scratch[SecondDifference] + i);
    hn::StoreU(hn::IfThenElseZero(is_valid, approximateLog(loadVector(scratch[Time] + i))), Tag(), scratch[Time] + i);
    hn::StoreU(approximateLog(hn::MulAdd(loadVector(scratch[Loss] + i), broadcastScalar(0.125F), broadcastScalar(1))),
               Tag(), scratch[Loss] + i);
  }
  for (std::size_t scale = 0; scale < 3; ++scale) {
    widenWindowSums(scratch[X + scale], scratch[X + scale + 1], length, 1U << scale, 2U << scale);
    widenWindowSums(scratch[Y + scale], scratch[Y + scale + 1], length, 1U << scale, 2U << scale);
  }
  for (const Series series : {Valid, Loss, SecondDifference})
    widenWindowSums(scratch[series], scratch[series + 1], length, 1, 8);
  for (const Series series : {Valid8, SecondDifference8})
    widenWindowSums(scratch[series], scratch[series + 1], length, 8, 64);
  widenWindowSums(scratch[Time], scratch[Time64], length, 1, 64);
}

}  // namespace

void computeBinFeatures(std::span<const BinFeatures::Entry> entries, PlanarBuffer& scratch, PlanarBuffer& features) {
  fillSeries(entries, scratch);
  for (std::size_t column = 0; column < features.getLength(); column += hn::Lanes(Tag())) {
    const std::size_t i = column + BinFeatures::kBinsBefore;
    float* const first = features[0] + column;
    const std::ptrdiff_t stride = features[1] - features[0];
    for (int scale = 0; scale < 4; ++scale) {
      hn::StoreU(computeLogDistance(scratch, i, scale, i - (1U << scale), scale), Tag(), first + scale * stride);
    }
    hn::StoreU(computeLogDistance(scratch, i, 0, i - 4, 2), Tag(), first + 4 * stride);
    hn::StoreU(computeLogDistance(scratch, i, 0, i + 1, 2), Tag(), first + 5 * stride);
    hn::StoreU(computeLogDistance(scratch, i - 1, 0, i + 1, 0), Tag(), first + 6 * stride);
    hn::StoreU(loadVector(scratch[SecondDifference] + i), Tag(), first + 7 * stride);
    // The mean of the logarithms is a noise estimate that is robust to a few saccades.
    const Floats short_window_count = hn::Max(loadVector(scratch[Valid8] + i - 4), broadcastScalar(1));
    const Floats long_window_count = hn::Max(loadVector(scratch[Valid64] + i - 56), broadcastScalar(1));
    hn::StoreU(hn::Div(loadVector(scratch[SecondDifference8] + i - 4), short_window_count), Tag(), first + 8 * stride);
    hn::StoreU(hn::Div(loadVector(scratch[SecondDifference64] + i - 56), long_window_count), Tag(), first + 9 * stride);
    hn::StoreU(hn::Div(loadVector(scratch[Time64] + i - 56), long_window_count), Tag(), first + 10 * stride);
    hn::StoreU(loadVector(scratch[Time] + i), Tag(), first + 11 * stride);
    hn::StoreU(loadVector(scratch[Loss] + i), Tag(), first + 12 * stride);
    hn::StoreU(hn::Min(loadVector(scratch[Loss8] + i + 1), broadcastScalar(2)), Tag(), first + 13 * stride);
    hn::StoreU(hn::Min(loadVector(scratch[Loss8] + i - 7), broadcastScalar(2)), Tag(), first + 14 * stride);
    hn::StoreU(
        hn::Min(hn::Add(loadVector(scratch[Loss8] + i - 15), loadVector(scratch[Loss8] + i - 23)), broadcastScalar(2)),
        Tag(), first + 15 * stride);
  }
}

}  // namespace gazewright::inline core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gazewright::inline core {
namespace {

HWY_EXPORT(computeBinFeatures);

constexpr double kMaxCoordinateDeg = 1000;
constexpr double kMaxBinDurationMs = 500;

float clampToFloat(double value, double low, double high) {
  return static_cast<float>(std::max(low, std::min(value, high)));
}

}  // namespace

void BinFeatures::appendBins(std::span<const SampleSegment> bins) {
  for (const SampleSegment& bin : bins) {
    const Point position_deg = bin.position_sum_px * (degrees_per_px_ / bin.position_count);
    const float x_deg = clampToFloat(position_deg.x, -kMaxCoordinateDeg, kMaxCoordinateDeg);
    const float y_deg = clampToFloat(position_deg.y, -kMaxCoordinateDeg, kMaxCoordinateDeg);
    if (entries_.empty()) {
      appendPadding({x_deg, y_deg}, kBinsBefore + margin_);
      end_ms_ = bin.onset_ms;
    }
    entries_.emplace_back() = {x_deg, y_deg, clampToFloat(bin.getDurationMs(), 2, kMaxBinDurationMs),
                               static_cast<float>(bin.onset_ms - end_ms_)};
    end_ms_ = bin.end_ms;
  }
}

void BinFeatures::closeSeries() {
  if (!entries_.empty()) appendPadding(entries_.back(), kBinsAfter + margin_);
  is_closed_ = true;
}

const PlanarBuffer& BinFeatures::takeFeatures() {
  const std::size_t context_size = kBinsBefore + kBinsAfter + 2 * margin_;
  if (entries_.size() > context_size) {
    features_.resize(kFeatureCount, entries_.size() - kBinsBefore - kBinsAfter);
    HWY_DYNAMIC_DISPATCH(computeBinFeatures)(entries_, scratch_, features_);
    entries_.erase(entries_.begin(), entries_.end() - static_cast<std::ptrdiff_t>(context_size));
  } else {
    features_.resize(kFeatureCount, 0);
  }
  if (is_closed_) entries_.clear();
  is_closed_ = false;
  return features_;
}

void BinFeatures::appendPadding(Entry edge_entry, std::size_t count) {
  entries_.insert(entries_.end(), count, {edge_entry.x_deg, edge_entry.y_deg});
}

}  // namespace gazewright::inline core
#endif
