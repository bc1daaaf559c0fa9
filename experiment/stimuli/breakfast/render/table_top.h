#pragma once

#include <QImage>

#include "experiment/stimuli/breakfast/render/lighting.h"

namespace gazewright::experiment::breakfast {

// A table surface of wooden planks or linen cloth, in desaturated colours that no object has.
class TableTop {
 public:
  explicit TableTop(Random random);

  [[nodiscard]] Vec3 getColour() const { return colour_; }
  // Returns the empty table in Format_RGB32.
  [[nodiscard]] QImage renderImage(QSize size_px, float px_per_cm, const Lighting& lighting) const;

 private:
  // The low-frequency component of the texture at a position in table coordinates.
  struct CoarseTexture {
    float shade = 0;
    float displacement_cm = 0;  // Lateral displacement of the grain or threads.
  };

  [[nodiscard]] CoarseTexture sampleCoarseWood(Vec2 position, int plank_index) const;
  [[nodiscard]] CoarseTexture sampleCoarseCloth(Vec2 position) const;

  Vec3 colour_;
  bool is_wood_ = false;
  float plank_width_cm_ = 0;
  Vec2 grain_direction_;
  Vec2 offset_cm_;
};

}  // namespace gazewright::experiment::breakfast
