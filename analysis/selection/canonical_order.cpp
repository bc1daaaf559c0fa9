#include "analysis/selection/canonical_order.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "core/base/random.h"

namespace gazewright::analysis {

bool isCanonicallyBefore(const Scanpath& a, const Scanpath& b) {
  const auto compare_fixations = [](const Fixation& first, const Fixation& second) {
    return std::tie(first.position_px.x, first.position_px.y, first.duration_ms, first.after_loss) <=>
           std::tie(second.position_px.x, second.position_px.y, second.duration_ms, second.after_loss);
  };
  const auto ordering = std::lexicographical_compare_three_way(
      a.fixations.begin(), a.fixations.end(), b.fixations.begin(), b.fixations.end(), compare_fixations);
  return std::is_neq(ordering) ? std::is_lt(ordering) : a.px_per_degree < b.px_per_degree;
}

std::vector<std::size_t> getCanonicalOrder(std::span<const Scanpath> scanpaths) {
  auto indices = std::views::iota(0UZ, scanpaths.size()) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(
      indices, [&](std::size_t a, std::size_t b) { return isCanonicallyBefore(scanpaths[a], scanpaths[b]); });
  return indices;
}

ViewedImage sortCanonically(ViewedImage image) {
  const std::vector<std::size_t> order = getCanonicalOrder(image.scanpaths);
  std::vector<Scanpath> scanpaths = std::exchange(image.scanpaths, {});
  std::vector<ScanpathSource> sources = std::exchange(image.sources, {});
  for (const std::size_t index : order) {
    image.scanpaths.push_back(std::move(scanpaths[index]));
    if (!sources.empty()) image.sources.push_back(std::move(sources[index]));
  }
  return image;
}

std::uint64_t hashPositions(const Scanpath& path) {
  // Rounding removes the differences in the last digits between processors, and after a round trip through text.
  // The offset moves the rounding boundaries away from short decimal fractions.
  constexpr double kStepsPerPixel = 7;
  constexpr double kOffsetSteps = 0.123;
  Random hash(path.fixations.size());
  for (const Fixation& fixation : path.fixations) {
    for (const double coordinate_px : {fixation.position_px.x, fixation.position_px.y})
      hash = hash.fork(static_cast<std::uint64_t>(std::llround(coordinate_px * kStepsPerPixel + kOffsetSteps)));
  }
  return hash.generateBits();
}

std::vector<std::string> listSubjectsCanonically(std::span<const ViewedImage> images) {
  std::map<std::string, std::pair<std::size_t, std::uint64_t>> sort_keys;
  for (const auto& [image_index, image] : std::views::enumerate(images)) {
    for (const Scanpath& path : image.scanpaths) {
      auto& [scanpath_count, hash] = sort_keys[path.getSubject()];
      ++scanpath_count;
      const auto scale_key = static_cast<std::uint64_t>(std::llround(100 * path.px_per_degree.value_or(0)));
      hash += Random(hashPositions(path)).fork(image_index).fork(scale_key).generateBits();
    }
  }
  auto subjects = sort_keys | std::views::keys | std::ranges::to<std::vector>();
  std::ranges::stable_sort(subjects, {}, [&](const std::string& subject) { return sort_keys.at(subject); });
  return subjects;
}

}  // namespace gazewright::analysis
