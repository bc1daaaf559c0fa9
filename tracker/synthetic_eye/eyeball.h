#pragma once

#include "tracker/pupil/ellipse_matrix.h"
#include "tracker/synthetic_eye/face.h"

namespace gazewright::tracker {

// Renders the iris, the pupil and the glints. The camera and the lights are at infinity, the cornea is a sphere that
// rotates with the eye, and refraction is approximated by the pupil's apparent depth.
class Eyeball {
 public:
  explicit Eyeball(EyeballAppearance appearance);

  // Returns `face` composited over the eyeball.
  [[nodiscard]] GreyImage renderImage(const FaceLayers& face, const EyeballPose& pose, const EyeView& view) const;
  // Returns the ground-truth pupil outline in that image.
  [[nodiscard]] EllipseMatrix projectPupil(const EyeballPose& pose, const EyeView& view) const;

 private:
  [[nodiscard]] EllipseMatrix projectIris(const EyeballPose& pose, const EyeView& view) const;
  void paintIris(GreyImage& image, const FaceLayers& face, const EyeballPose& pose, const EyeView& view) const;
  void paintGlints(GreyImage& image, const FaceLayers& face, const EyeballPose& pose, const EyeView& view) const;

  EyeballAppearance appearance_;
  cv::Mat1f iris_texture_;  // Covers the bounding square of the iris.
};

}  // namespace gazewright::tracker
