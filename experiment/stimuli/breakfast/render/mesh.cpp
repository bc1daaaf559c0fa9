#include "experiment/stimuli/breakfast/render/mesh.h"

namespace gazewright::experiment::breakfast {
namespace {

Vec2 getCornerPosition(const PathCorner& corner) { return {corner.x, corner.y}; }

void appendRoundedCorner(Path2& path, const PathCorner& before, const PathCorner& corner, const PathCorner& after) {
  const Vec2 tip = getCornerPosition(corner);
  const auto step_towards = [&](const PathCorner& other) {
    const Vec2 leg = getCornerPosition(other) - tip;
    return tip + leg * std::min(0.49F, corner.rounding / leg.length());
  };
  const Vec2 start = step_towards(before);
  const Vec2 end = step_towards(after);
  const int step_count = corner.rounding > 0.3F ? 7 : 4;
  for (int step = 0; step <= step_count; ++step) {
    const float t = static_cast<float>(step) / step_count;
    path.push_back(mix(mix(start, tip, t), mix(tip, end, t), t));
  }
}

}  // namespace

std::vector<Vec3> Mesh::computeNormals() const {
  std::vector<Vec3> sums(vertices.size());
  for (const auto& [a, b, c] : triangles) {
    const Vec3 face = Vec3::crossProduct(vertices[b] - vertices[a], vertices[c] - vertices[a]);
    for (const int corner : {a, b, c}) sums[corner] += face;
  }
  for (Vec3& sum : sums) sum = normalize(sum);
  return sums;
}

Mesh Part::computePosedMesh() const {
  Mesh posed_mesh = mesh;
  for (Vec3& position : posed_mesh.vertices) position = object_from_part.map(position);
  return posed_mesh;
}

Path2 makeOpenPath(const std::vector<PathCorner>& corners) {
  Path2 path{getCornerPosition(corners.front())};
  for (std::size_t i = 1; i + 1 < corners.size(); ++i)
    appendRoundedCorner(path, corners[i - 1], corners[i], corners[i + 1]);
  path.push_back(getCornerPosition(corners.back()));
  return path;
}

Path2 makeClosedPath(const std::vector<PathCorner>& corners) {
  Path2 path;
  const std::size_t corner_count = corners.size();
  for (std::size_t i = 0; i < corner_count; ++i) {
    appendRoundedCorner(path, corners[i], corners[(i + 1) % corner_count], corners[(i + 2) % corner_count]);
  }
  return path;
}

Path2 makeCircle(int point_count) {
  Path2 path;
  for (int i = 0; i < point_count; ++i)
    path.emplace_back(std::cos(kTwoPi * i / point_count), std::sin(kTwoPi * i / point_count));
  return path;
}

Path2 makeRoundedBox(float half_depth, float rounding) {
  return makeClosedPath(
      {{1, -half_depth, rounding}, {1, half_depth, rounding}, {-1, half_depth, rounding}, {-1, -half_depth, rounding}});
}

Mesh makeLoftMesh(int ring_count, int point_count, const std::function<Vec3(int ring, int point)>& compute_vertex) {
  Mesh mesh;
  for (int ring = 0; ring < ring_count; ++ring) {
    for (int point = 0; point < point_count; ++point) {
      mesh.vertices.push_back(compute_vertex(ring, point));
      if (ring == 0) continue;
      const int current = ring * point_count + point;
      const int next = ring * point_count + (point + 1) % point_count;
      mesh.triangles.push_back({current - point_count, next - point_count, next});
      mesh.triangles.push_back({current - point_count, next, current});
    }
  }
  return mesh;
}

Mesh makeLatheMesh(const std::vector<PathCorner>& profile, const Path2& section) {
  const Path2 path = makeOpenPath(profile);
  return makeLoftMesh(path.size(), section.size(),
                      [&](int ring, int point) { return Vec3(section[point] * path[ring].x(), path[ring].y()); });
}

Mesh makeBarMesh(const std::vector<PathCorner>& path, float half_width, float half_thickness) {
  const Path2 spine = makeOpenPath(path);
  const Path2 section = makeCircle(14);
  const int last_index = static_cast<int>(spine.size()) - 1;
  return makeLoftMesh(spine.size(), section.size(), [&](int ring, int point) {
    const Vec2 tangent = (spine[std::min(ring + 1, last_index)] - spine[std::max(ring - 1, 0)]).normalized();
    const Vec2 position = spine[ring] + Vec2(tangent.y(), -tangent.x()) * section[point].x() * half_thickness;
    return Vec3(position.x(), section[point].y() * half_width, position.y());
  });
}

}  // namespace gazewright::experiment::breakfast
