#pragma once

#include <QMatrix4x4>
#include <array>
#include <functional>
#include <vector>

#include "experiment/stimuli/breakfast/render/vec3.h"

namespace gazewright::experiment::breakfast {

// The material properties at one point of an object.
struct Surface {
  Vec3 colour;      // For glass, the transmittance of one face.
  float gloss = 0;  // 0 is matt and 1 is a mirror. For glass, the thickness from 0 to 1.
  bool is_metal = false;
  Vec3 bump;  // Added to the normal.
};

// Maps a position in the part's local coordinates to its surface.
using Material = std::function<Surface(Vec3)>;
using Triangle = std::array<int, 3>;

struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;

  // Returns smooth vertex normals. Front faces have anticlockwise winding.
  [[nodiscard]] std::vector<Vec3> computeNormals() const;
};

struct Part {
  Mesh mesh;
  Material material;
  bool is_glass = false;
  QMatrix4x4 object_from_part;

  // Returns the mesh in object coordinates.
  [[nodiscard]] Mesh computePosedMesh() const;
};

// An object standing on the table at the origin.
using Model = std::vector<Part>;

// A corner of a 2D path, rounded over a distance of `rounding` on each side.
struct PathCorner {
  float x = 0;
  float y = 0;
  float rounding = 0.2F;
};
using Path2 = std::vector<Vec2>;

[[nodiscard]] Path2 makeOpenPath(const std::vector<PathCorner>& corners);
[[nodiscard]] Path2 makeClosedPath(const std::vector<PathCorner>& corners);
// Closed anticlockwise paths that extend to x = 1.
[[nodiscard]] Path2 makeCircle(int point_count = 72);
[[nodiscard]] Path2 makeRoundedBox(float half_depth, float rounding);

// Connects `ring_count` closed rings of `point_count` vertices each. The rings run anticlockwise when viewed from the
// later rings.
[[nodiscard]] Mesh makeLoftMesh(int ring_count, int point_count,
                                const std::function<Vec3(int ring, int point)>& compute_vertex);
// Sweeps a `profile` of (radius, height) around `section`. The profile runs up the outside, then down the inside.
[[nodiscard]] Mesh makeLatheMesh(const std::vector<PathCorner>& profile, const Path2& section = makeCircle());
// Sweeps an elliptical section along a `path` of (x, z).
[[nodiscard]] Mesh makeBarMesh(const std::vector<PathCorner>& path, float half_width, float half_thickness);

}  // namespace gazewright::experiment::breakfast
