#include "analysis/metrics/multimatch.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

struct SaccadePair {
  std::size_t a_index = 0;
  std::size_t b_index = 0;
};

Point getSaccadeVector(std::span<const Fixation> path, std::size_t index) {
  return path[index + 1].position_px - path[index].position_px;
}

// Every step goes right, down or both, so one dynamic programming pass replaces the paper's Dijkstra search.
std::vector<SaccadePair> alignSaccades(std::span<const Fixation> a, std::span<const Fixation> b) {
  enum Step : std::uint8_t { Both, AlongA, AlongB };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::size_t row_count = a.size() - 1;
  const std::size_t column_count = b.size() - 1;
  std::vector<Step> steps(row_count * column_count);
  std::vector<double> costs(column_count, kInfinity);
  for (std::size_t i = 0; i < row_count; ++i) {
    const Point saccade_a = getSaccadeVector(a, i);
    double diagonal = i == 0 ? 0 : kInfinity;
    double left = kInfinity;
    for (std::size_t j = 0; j < column_count; ++j) {
      const double above = costs[j];
      const double min_cost = std::min({diagonal, above, left});
      steps[i * column_count + j] = min_cost == diagonal ? Both : (min_cost == above ? AlongA : AlongB);
      left = costs[j] = min_cost + distance(saccade_a, getSaccadeVector(b, j));
      diagonal = above;
    }
  }
  std::vector<SaccadePair> pairs;
  pairs.reserve(row_count + column_count);
  pairs.push_back({row_count - 1, column_count - 1});
  for (SaccadePair current = pairs.back(); current.a_index + current.b_index > 0; pairs.push_back(current)) {
    const Step step = steps[current.a_index * column_count + current.b_index];
    current = {current.a_index - (step != AlongB && current.a_index > 0),
               current.b_index - (step != AlongA && current.b_index > 0)};
    // Overflowed costs can give a step that points outside the matrix.
    if (current.a_index == pairs.back().a_index && current.b_index == pairs.back().b_index) current = {};
  }
  return pairs;
}

double computeAngleBetween(Point a, Point b) {
  const double angle = std::abs(std::atan2(a.y, a.x) - std::atan2(b.y, b.x));
  return std::min(angle, 2 * std::numbers::pi - angle);
}

}  // namespace

std::optional<MultiMatch> computeMultiMatch(std::span<const Fixation> a, std::span<const Fixation> b, Size image_px) {
  if (a.size() < 3 || b.size() < 3) return std::nullopt;
  const std::vector<SaccadePair> pairs = alignSaccades(a, b);
  const auto compute_similarity = [&](double max_difference, auto compute_difference) {
    std::vector<double> values(pairs.size());
    std::ranges::transform(pairs, values.begin(),
                           [&](SaccadePair pair) { return compute_difference(pair.a_index, pair.b_index); });
    return 1 - computeMedian(std::move(values)) / max_difference;
  };
  const double diagonal_px = std::hypot(image_px.width, image_px.height);
  MultiMatch result{
      compute_similarity(2 * diagonal_px,
                         [&](auto i, auto j) { return distance(getSaccadeVector(a, i), getSaccadeVector(b, j)); }),
      compute_similarity(
          std::numbers::pi,
          [&](auto i, auto j) { return computeAngleBetween(getSaccadeVector(a, i), getSaccadeVector(b, j)); }),
      compute_similarity(
          diagonal_px,
          [&](auto i, auto j) { return std::abs(norm(getSaccadeVector(a, i)) - norm(getSaccadeVector(b, j))); }),
      compute_similarity(diagonal_px, [&](auto i, auto j) { return distance(a[i].position_px, b[j].position_px); })};
  if (std::ranges::all_of(
          pairs, [&](SaccadePair pair) { return a[pair.a_index].duration_ms && b[pair.b_index].duration_ms; })) {
    result.duration = compute_similarity(1, [&](auto i, auto j) {
      const auto [shorter_ms, longer_ms] = std::minmax(*a[i].duration_ms, *b[j].duration_ms);
      return longer_ms > 0 ? 1 - shorter_ms / longer_ms : 0;
    });
  }
  return result;
}

}  // namespace gazewright::analysis
