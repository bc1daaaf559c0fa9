#include "experiment/display/screen_content.h"

#include <tuple>

namespace gazewright::experiment {

bool isVisuallyEqual(const ScreenContent& a, const ScreenContent& b) {
  const auto make_key = [](const ScreenContent& screen) {
    return std::tuple(screen.background_grey, screen.image ? screen.image->pixels.cacheKey() : 0,
                      screen.aperture.has_value(), screen.aperture ? screen.aperture->centre_px : std::nullopt,
                      screen.trial_screen.get(), screen.mask.has_value(), screen.target_px, screen.has_cross,
                      screen.rating, screen.is_photodiode_white, screen.text, screen.overlays.size(), screen.prompt);
  };
  return make_key(a) == make_key(b) && !a.show_eye && !b.show_eye;
}

}  // namespace gazewright::experiment
