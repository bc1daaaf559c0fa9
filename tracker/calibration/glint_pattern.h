#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/geometry/point.h"

namespace gazewright::tracker {

inline constexpr std::size_t kMaxPatternGlints = 8;

// The offsets of a rig's glints from their centre. The pattern translates, and scales with the eye's distance.
struct GlintPattern {
  std::vector<Point> offsets;  // At most kMaxPatternGlints.
  double tolerance_px = 0;     // Maximum distance of a glint from its expected position, at scale 1.
  Point reference_pupil_px;    // Typical positions of the pupil and of the pattern's centre.
  Point reference_centre_px;
};

// The position and scale of a pattern in a frame.
struct PatternMatch {
  std::array<std::optional<Point>, kMaxPatternGlints> glints;  // Parallel to the pattern's offsets.
  Point centre;
  double scale = 1;
  std::size_t glint_count = 0;

  // Sets `glint_count`, and fits `centre` to `glints` by least squares. Also fits `scale` if `fits_scale` and two or
  // more glints are matched. At least one glint must be matched.
  void fitTransform(std::span<const Point> offsets, bool fits_scale);
  // Returns the distance of glint `index` from its fitted position, or 0 if it is not matched.
  [[nodiscard]] double computeResidualPx(std::span<const Point> offsets, std::size_t index) const;
};

// Where a pattern is expected. Its centre lies on a segment, whose ends explain the pupil's displacement by a rotation
// of the eye and by a translation of the head.
struct PatternPrior {
  Point centre_after_rotation;
  Point centre_after_translation;
  double centre_sd_px = 1;
  double scale = 1;
  double log_scale_sd = 0.1;
};

// Returns the best assignment of `spots` to the offsets of `pattern`. More glints and smaller residuals win, and
// `prior` breaks near-ties. Returns nullopt if no assignment is plausible, or if one at another position is nearly as
// good.
[[nodiscard]] std::optional<PatternMatch> locatePattern(const GlintPattern& pattern, std::span<const Point> spots,
                                                        const PatternPrior& prior);

}  // namespace gazewright::tracker
