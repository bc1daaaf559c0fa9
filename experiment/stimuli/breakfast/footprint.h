#pragma once

#include <array>

#include "experiment/stimuli/breakfast/render/mesh.h"

namespace gazewright::experiment::breakfast {

// The image region that a model occupies, in centimetres from its origin.
class Footprint {
 public:
  explicit Footprint(const Model& model);

  // The area and centroid of the model's convex hull.
  [[nodiscard]] float getAreaCm2() const { return area_cm2_; }
  [[nodiscard]] Vec2 getCentreCm() const { return centre_cm_; }

  // Extends the extents to cover `other` at the same origin. The area and centre are unchanged.
  void includeFootprint(const Footprint& other);
  // Returns whether the footprint, translated to `origin`, lies within `half_size` of (0, 0).
  [[nodiscard]] bool isInside(Vec2 origin, Vec2 half_size) const;
  // Returns whether `other`, with its origin at `offset` from this one's, is at least `gap` away.
  [[nodiscard]] bool isSeparatedFrom(const Footprint& other, Vec2 offset, float gap) const;

 private:
  static constexpr int kDirectionCount = 24;

  [[nodiscard]] static float projectOntoDirection(int direction_index, Vec2 offset);

  std::array<float, kDirectionCount> extents_cm_{};  // The support function in each direction.
  float area_cm2_ = 0;
  Vec2 centre_cm_;
};

}  // namespace gazewright::experiment::breakfast
