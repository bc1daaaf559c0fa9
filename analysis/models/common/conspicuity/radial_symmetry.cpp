#include <opencv2/imgproc.hpp>
#include <vector>

#include "analysis/models/common/conspicuity/operators.h"

namespace gazewright::analysis {
namespace {

constexpr int kMaxRadius = 4;
constexpr float kMinGradient = 0.01F;  // Per sample, where white is 1.
constexpr float kVoteSaturation = 10;  // Loy and Zelinsky's k.

struct Edge {
  int index = 0;  // Into the padded plane.
  cv::Point2f gradient_direction;
  float magnitude = 0;
};

std::vector<Edge> findEdges(const cv::Mat1f& plane, int stride) {
  cv::Mat1f dx;
  cv::Mat1f dy;
  cv::Mat1f magnitudes;
  cv::Sobel(plane, dx, CV_32F, 1, 0, 3, 1.0 / 8, 0, cv::BORDER_REFLECT);
  cv::Sobel(plane, dy, CV_32F, 0, 1, 3, 1.0 / 8, 0, cv::BORDER_REFLECT);
  cv::magnitude(dx, dy, magnitudes);
  std::vector<Edge> edges;
  edges.reserve(plane.total());
  for (int y = 0; y < plane.rows; ++y) {
    for (int x = 0; x < plane.cols; ++x) {
      const float magnitude = magnitudes(y, x);
      if (magnitude < kMinGradient) continue;
      edges.push_back(
          {(y + kMaxRadius) * stride + x + kMaxRadius, cv::Point2f(dx(y, x), dy(y, x)) / magnitude, magnitude});
    }
  }
  return edges;
}

// Each edge votes for a bright centre one radius along its gradient, and for a dark centre in the opposite direction.
// Votes are squared (radial strictness 2), which suppresses straight edges, whose votes do not coincide.
cv::Mat1f computeSymmetryAtRadii(const cv::Mat1f& plane, std::initializer_list<float> radii) {
  cv::Mat2f votes(plane.size() + cv::Size(2 * kMaxRadius, 2 * kMaxRadius));  // {count, magnitude}.
  const std::vector<Edge> edges = findEdges(plane, votes.cols);
  cv::Mat1f symmetry(plane.size(), 0.0F);
  for (const float radius : radii) {
    cv::Vec2f* const accumulator = votes[0];
    std::fill_n(accumulator, votes.total(), cv::Vec2f());
    for (const Edge& edge : edges) {
      const int offset =
          cvRound(radius * edge.gradient_direction.y) * votes.cols + cvRound(radius * edge.gradient_direction.x);
      accumulator[edge.index + offset] += cv::Vec2f(1, edge.magnitude);
      accumulator[edge.index - offset] -= cv::Vec2f(1, edge.magnitude);
    }
    for (int y = 0; y < plane.rows; ++y) {
      const cv::Vec2f* row = votes[y + kMaxRadius] + kMaxRadius;
      float* sums = symmetry[y];
      for (int x = 0; x < plane.cols; ++x) {
        const float vote_fraction = std::min(std::abs(row[x][0]) / kVoteSaturation, 1.0F);
        sums[x] += std::abs(row[x][1]) * vote_fraction * vote_fraction;
      }
    }
  }
  return symmetry;
}

}  // namespace

cv::Mat1f computeRadialSymmetry(const ImagePlanes& planes) {
  // Dividing by 4 gives a cell's votes the weight that they would have on one of its four fine samples.
  return poolCells(downsampleByTwo(computeSymmetryAtRadii(planes.fine_luminance, {2, 4})) +
                       computeSymmetryAtRadii(planes.luminance, {3, 4}) / 4,
                   0.6);
}

}  // namespace gazewright::analysis
