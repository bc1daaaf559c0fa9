#pragma once

#include "tracker/synthetic_eye/eye_scene.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

// The layers that do not rotate with the eye. A pixel is foreground + transmittance * eyeball intensity / 255.
struct FaceLayers {
  GreyImage foreground;     // Skin, brow and lashes.
  GreyImage transmittance;  // Visibility of the eyeball through the foreground, from 0 to 255.
  GreyImage composite;      // The foreground over a blank sclera.

  [[nodiscard]] FaceLayers cropLayers(const cv::Rect& box) const {
    return {foreground(box), transmittance(box), composite(box)};
  }
};

[[nodiscard]] FaceLayers renderFace(const FaceAppearance& appearance, const Lids& lids, const EyeView& view);

// `point_mm` is in the face plane.
[[nodiscard]] bool isBetweenLids(const FaceAppearance& appearance, const Lids& lids, Point point_mm);

}  // namespace gazewright::tracker
