#include "analysis/evaluation/leave_one_out_cover.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/base/random.h"

namespace gazewright::analysis {
namespace {

using Indices = std::vector<std::size_t>;

Indices selectByBruteForce(const std::vector<Point>& points, const std::vector<double>& radii, std::size_t count,
                           const Indices& excluded_indices) {
  Indices candidates;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (std::ranges::count(excluded_indices, i) == 0) candidates.push_back(i);
  }
  Indices uncovered = candidates;
  const auto make_neighbour_test = [&](std::size_t a) {
    return [&, a](std::size_t b) { return distance(points[a], points[b]) <= radii[b]; };
  };
  Indices selected_indices;
  while (selected_indices.size() < count && !candidates.empty()) {
    selected_indices.push_back(*std::ranges::max_element(
        candidates, {}, [&](std::size_t i) { return std::ranges::count_if(uncovered, make_neighbour_test(i)); }));
    std::erase(candidates, selected_indices.back());
    std::erase_if(uncovered, make_neighbour_test(selected_indices.back()));
  }
  return selected_indices;
}

TEST(LeaveOneOutCover, IgnoresExcludedPoints) {
  const std::vector<Point> points{{0, 0}, {1, 0}, {2, 0}, {10, 0}, {11, 0}};
  LeaveOneOutCover cover(points, std::vector(points.size(), 1.0), 2);
  EXPECT_EQ(cover.selectExcluding({}), (Indices{1, 3}));
  EXPECT_EQ(cover.selectExcluding(Indices{0, 1}), (Indices{3, 2}));
  EXPECT_EQ(cover.selectExcluding(Indices{0, 1, 2, 3}), Indices{4});
}

TEST(LeaveOneOutCover, MatchesBruteForce) {
  Random random(5);
  for (int iteration = 0; iteration < 40; ++iteration) {
    std::vector<Point> points;
    std::vector<double> radii;
    std::vector<Indices> subjects(1 + random.sampleIndex(12));
    for (Indices& subject : subjects) {
      const double radius = random.sampleUniform(1, 3);
      for (std::size_t remaining = random.sampleIndex(9); remaining > 0; --remaining) {
        radii.push_back(radius);
        subject.push_back(points.size());
        points.push_back({random.sampleNormal(0, 3), random.sampleNormal(0, 3)});
      }
    }
    LeaveOneOutCover cover(points, radii, 7);
    for (const Indices& subject : subjects)
      ASSERT_EQ(cover.selectExcluding(subject), selectByBruteForce(points, radii, 7, subject));
  }
}

}  // namespace
}  // namespace gazewright::analysis
