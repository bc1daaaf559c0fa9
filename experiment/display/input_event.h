#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "core/geometry/point.h"

namespace gazewright::experiment {

struct KeyPress {
  std::string name;  // As in a design: a lower-case character of the active layout, or a name such as "space".
  // The name of the same key in the US layout. Set only for the digit row and for letters of other scripts.
  std::string us_name;
  bool has_control = false;  // Ctrl is held, which marks the key as the operator's.

  // Returns the element of `key_names` that this key matches, or nullptr. `name` takes precedence over `us_name`.
  [[nodiscard]] const std::string* findIn(std::span<const std::string> key_names) const;
};

struct InputEvent {
  // Press and Key are the subject's. A display posts every key as Key, and the frame loop converts the operator's.
  enum class Kind { Press, Key, Continue, Override, Pause, Recalibrate, RedoPoint, Skip, Abort, FocusLost };

  Kind kind = Kind::Press;
  double time_ms = 0;
  Point position_px;            // For Kind::Press.
  std::size_t point_index = 0;  // For Kind::RedoPoint.
  KeyPress key;                 // For Kind::Key.
};

}  // namespace gazewright::experiment
