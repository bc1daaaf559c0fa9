#pragma once

#include <QImage>
#include <opencv2/core/mat.hpp>

#include "core/geometry/region.h"
#include "experiment/stimuli/breakfast/render/lighting.h"

namespace gazewright::experiment::breakfast {

// One object, rendered separately so that it can be added to or omitted from a scene without affecting other objects.
class Sprite {
 public:
  // The model's origin is drawn at `origin_px`.
  Sprite(const Model& model, const Lighting& lighting, float px_per_cm, QPoint origin_px);

  // Both require `image` in Format_RGB32. Draw all shadows of a scene before its first object.
  void drawShadow(QImage& image) const;
  // Glass refracts `table`, the image of the empty table.
  void drawObject(QImage& image, const QImage& table) const;

  // Returns the outer contour of the object, which encloses any handle's hole.
  [[nodiscard]] const Polygon& getOutline() const { return outline_; }

 private:
  float px_per_cm_;
  cv::Rect object_px_;
  std::vector<LightTransfer> pixels_;
  cv::Rect shadow_px_;
  cv::Mat1b shadow_;  // The attenuation of each pixel value, in units of 1/256.
  Polygon outline_;
};

}  // namespace gazewright::experiment::breakfast
