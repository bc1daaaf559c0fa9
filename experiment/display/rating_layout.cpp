#include "experiment/display/rating_layout.h"

#include <algorithm>

namespace gazewright::experiment {

QRectF getRatingButtonRect(int point_index, int point_count, Size screen_px) {
  const double pitch_px = std::min(screen_px.height / 7.0, 0.8 * screen_px.width / point_count);
  QRectF button(0, 0, 0.72 * pitch_px, 0.72 * pitch_px);
  button.moveCenter(
      {screen_px.width / 2.0 + (point_index - (point_count - 1) / 2.0) * pitch_px, 0.64 * screen_px.height});
  return button;
}

std::optional<int> findRatingButton(Point position_px, int point_count, Size screen_px) {
  for (int index = 0; index < point_count; ++index) {
    if (getRatingButtonRect(index, point_count, screen_px).contains(position_px.x, position_px.y)) return index;
  }
  return std::nullopt;
}

}  // namespace gazewright::experiment
