#pragma once

#include <array>
#include <string_view>

#include "core/base/random.h"
#include "experiment/stimuli/breakfast/models/models.h"

namespace gazewright::experiment::breakfast {

// Objects that can change are grouped by size, so that they are interchangeable within a group.
enum class SizeGroup { Small, Medium, Large, Static };

// One of the 15 objects of Faisal et al. (1999), section 4.4, with the colour and shape of their Table 1.
struct ObjectClass {
  std::string_view name;
  std::string_view colour;
  std::string_view shape;
  Model (*build_model)(const ObjectAppearance&) = nullptr;
  unsigned base_rgb = 0;       // 0xRRGGBB.
  Vec2 mean_position;          // From -1 to 1 along the table's width and depth.
  float position_sd = 0;       // In the units of `mean_position`.
  float max_rotation_deg = 0;  // In either direction.
  SizeGroup group = SizeGroup::Static;
  std::string_view alternate_shape;
  std::array<std::string_view, 2> alternate_colours;
};

// Returns the classes in layout order: plate and cutlery, then from large to small.
[[nodiscard]] const std::array<ObjectClass, 15>& getObjectClasses();

// One object of a scene.
struct SceneItem {
  const ObjectClass* object_class = nullptr;
  std::string_view colour;
  bool is_alternate_form = false;
  float variation = 0;
  float scale = 1;
  float rotation_deg = 0;
  Vec2 origin_cm;  // In image coordinates, relative to the centre.

  [[nodiscard]] static SceneItem sampleFromClass(const ObjectClass& object_class, Random& random);
  [[nodiscard]] std::string_view getShape() const {
    return is_alternate_form ? object_class->alternate_shape : object_class->shape;
  }
  // Returns the scaled and rotated model, at the origin.
  [[nodiscard]] Model buildModel() const;
};

}  // namespace gazewright::experiment::breakfast
