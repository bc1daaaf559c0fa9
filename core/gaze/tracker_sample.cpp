#include "core/gaze/tracker_sample.h"

namespace gazewright::inline core {

EyeSample TrackerSample::getEye(Eye eye) const {
  if (eye != Eye::Mean) return (*this)[eye];
  const auto compute_mean = [](const auto& a, const auto& b) {
    return a && b ? std::optional((*a + *b) / 2) : a ? a : b;
  };
  const auto& [combined, left, right] = eyes;
  return {combined.position ? combined.position : compute_mean(left.position, right.position),
          combined.pupil_size ? combined.pupil_size : compute_mean(left.pupil_size, right.pupil_size)};
}

}  // namespace gazewright::inline core
