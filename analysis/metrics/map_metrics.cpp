#include "analysis/metrics/map_metrics.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace gazewright::analysis {
namespace {

struct Moments {
  double mean = 0;
  double sd = 0;  // Population standard deviation.

  [[nodiscard]] double computeZScore(double value) const { return sd > 0 ? (value - mean) / sd : 0; }
};

Moments computeMoments(std::span<const float> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end(), 0.0) / count;
  const double squared_sum = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                                   [mean](double value) { return square(value - mean); });
  return {mean, std::sqrt(squared_sum / count)};
}

}  // namespace

std::vector<MapSample> sampleMap(const QImage& map, std::span<const Point> positions_px) {
  constexpr int kGreyLevelCount = 1 << 16;
  const auto get_row = [&](int y) { return reinterpret_cast<const std::uint16_t*>(map.constScanLine(y)); };
  std::vector<std::uint32_t> histogram(kGreyLevelCount);
  for (int y = 0; y < map.height(); ++y) {
    for (const std::uint16_t value : std::span(get_row(y), map.width())) ++histogram[value];
  }
  const double pixel_count = 1.0 * map.width() * map.height();
  double sum = 0;
  for (int level = 0; level < kGreyLevelCount; ++level) sum += 1.0 * level * histogram[level];
  double squared_sum = 0;
  for (int level = 0; level < kGreyLevelCount; ++level)
    squared_sum += square(level - sum / pixel_count) * histogram[level];
  const Moments moments{sum / pixel_count, std::sqrt(squared_sum / pixel_count)};
  std::partial_sum(histogram.rbegin(), histogram.rend(), histogram.rbegin());

  std::vector<MapSample> samples;
  samples.reserve(positions_px.size());
  for (const Point position_px : positions_px) {
    const auto [x, y] = roundToPixel(position_px);
    const std::uint16_t value = get_row(static_cast<int>(y))[static_cast<int>(x)];
    samples.push_back({moments.computeZScore(value), 1.0 * histogram[value]});
  }
  return samples;
}

std::vector<MapSample> sampleMap(const Density& map, std::span<const Point> positions_px, double pixel_count) {
  const Moments moments = computeMoments(map.getCells());
  std::vector<MapSample> samples;
  samples.reserve(positions_px.size());
  for (const Point position_px : positions_px) {
    const auto value = static_cast<float>(map.interpolateAt(position_px));
    int cells_at_or_above = 0;
    for (const float cell : map.getCells()) cells_at_or_above += cell >= value ? 1 : 0;
    samples.push_back(
        {moments.computeZScore(value), pixel_count * cells_at_or_above / static_cast<double>(map.getCells().size())});
  }
  return samples;
}

std::vector<double> computeAucJuddContributions(std::span<const MapSample> samples, double pixel_count) {
  const auto get_rank = [&](std::size_t index) { return samples[index].pixels_at_or_above; };
  std::vector<std::size_t> order(samples.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, get_rank);
  const double unfixated_count = std::max(1.0, pixel_count - static_cast<double>(samples.size()));
  std::vector<double> contributions(samples.size());
  double previous_false_rate = 0;
  for (auto first = order.begin(); first != order.end();) {
    const auto end = std::ranges::upper_bound(first, order.end(), get_rank(*first), {}, get_rank);
    const auto hit_count = static_cast<double>(end - order.begin());
    const double false_positive_rate =
        std::clamp((get_rank(*first) - hit_count) / unfixated_count, previous_false_rate, 1.0);
    for (; first != end; ++first) contributions[*first] = 1 - (previous_false_rate + false_positive_rate) / 2;
    previous_false_rate = false_positive_rate;
  }
  return contributions;
}

std::optional<double> computeCorrelation(std::span<const float> a, std::span<const float> b) {
  const Moments moments_a = computeMoments(a);
  const Moments moments_b = computeMoments(b);
  if (moments_a.sd == 0 || moments_b.sd == 0) return std::nullopt;
  const double product_sum =
      std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                            [&](double x, double y) { return (x - moments_a.mean) * (y - moments_b.mean); });
  return product_sum / (static_cast<double>(a.size()) * moments_a.sd * moments_b.sd);
}

}  // namespace gazewright::analysis
