#include "experiment/stimuli/breakfast/footprint.h"

#include <opencv2/imgproc.hpp>

namespace gazewright::experiment::breakfast {

float Footprint::projectOntoDirection(int direction_index, Vec2 offset) {
  static const Path2 directions = makeCircle(kDirectionCount);
  return Vec2::dotProduct(directions[direction_index], offset);
}

Footprint::Footprint(const Model& model) {
  std::vector<cv::Point2f> points;
  for (const Part& part : model) {
    for (const Vec3 position : part.mesh.vertices) {
      const Vec2 projected = projectToImage(part.object_from_part.map(position));
      points.emplace_back(projected.x(), projected.y());
    }
  }
  std::vector<cv::Point2f> hull;
  cv::convexHull(points, hull);
  const cv::Moments moments = cv::moments(hull);
  area_cm2_ = moments.m00;
  centre_cm_ = Vec2(moments.m10, moments.m01) / area_cm2_;
  for (int i = 0; i < kDirectionCount; ++i) {
    for (const cv::Point2f corner : hull)
      extents_cm_[i] = std::max(extents_cm_[i], projectOntoDirection(i, {corner.x, corner.y}));
  }
}

void Footprint::includeFootprint(const Footprint& other) {
  for (int i = 0; i < kDirectionCount; ++i) extents_cm_[i] = std::max(extents_cm_[i], other.extents_cm_[i]);
}

bool Footprint::isInside(Vec2 origin, Vec2 half_size) const {
  for (int i = 0; i < kDirectionCount; i += kDirectionCount / 4) {
    if (projectOntoDirection(i, origin) + extents_cm_[i] > std::abs(projectOntoDirection(i, half_size))) return false;
  }
  return true;
}

bool Footprint::isSeparatedFrom(const Footprint& other, Vec2 offset, float gap) const {
  for (int i = 0; i < kDirectionCount; ++i) {
    if (projectOntoDirection(i, offset) >=
        extents_cm_[i] + gap + other.extents_cm_[(i + kDirectionCount / 2) % kDirectionCount])
      return true;
  }
  return false;
}

}  // namespace gazewright::experiment::breakfast
