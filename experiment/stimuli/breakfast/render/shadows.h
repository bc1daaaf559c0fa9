#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "experiment/stimuli/breakfast/render/mesh.h"

namespace gazewright::experiment::breakfast {

// A part with its mesh and normals in object coordinates.
struct PosedPart {
  const Part* part = nullptr;
  Mesh mesh;
  std::vector<Vec3> normals;
};

// The occlusion of a directional area light by one object.
class ShadowMap {
 public:
  // `softness_cm` is the blur of the object's self-shadowing.
  ShadowMap(std::span<const PosedPart> posed_parts, Vec3 to_light, float softness_cm);

  // Returns the fraction of the light that reaches `position` on the object.
  [[nodiscard]] float computeVisibility(Vec3 position) const;
  // Returns the occluded fraction on the table, blurred by `contact_blur_cm` plus `blur_per_height` times the
  // occluder's height. `area_px` is in image coordinates, relative to the object's origin.
  [[nodiscard]] cv::Mat1f computeTableOcclusion(float contact_blur_cm, float blur_per_height, cv::Rect area_px,
                                                float px_per_cm) const;
  // Returns the rectangle outside which computeTableOcclusion() is zero.
  [[nodiscard]] cv::Rect computeBoundsPx(float px_per_cm) const;

 private:
  [[nodiscard]] Vec2 computeCell(Vec3 position) const;

  Vec2 shear_;
  Vec2 origin_cm_;
  cv::Mat1f min_heights_;  // The height of the lowest face over each cell.
  cv::Mat1f opacity_;      // The fraction of light blocked by the faces over each cell.
  cv::Mat2f moments_;      // The blurred height of the highest opaque face, and its square.
};

}  // namespace gazewright::experiment::breakfast
