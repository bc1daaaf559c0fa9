#pragma once

#include <QImage>
#include <QPoint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/study/gaze_quality.h"
#include "core/study/stimulus.h"

namespace gazewright::experiment {

struct PreparedScreen;

// A decoded stimulus, with `pixels` scaled to screen resolution.
struct PreparedImage {
  const Stimulus* stimulus = nullptr;
  Placement placement;
  QImage pixels;
};

// A circle that follows gaze. A window shows the image only inside it, and a mask only outside it.
struct ApertureCircle {
  bool is_mask = false;
  double radius_px = 0;
  std::optional<Point> centre_px;  // nullopt hides the whole image.
  QImage filler;                   // Of the image's size, for the hidden part. If null, the background fills it.
};

struct RatingScale {
  int point_count = 5;
  std::vector<std::string> labels;  // Empty, or one per point.
  std::string hint;

  friend bool operator==(const RatingScale&, const RatingScale&) = default;
};

// An image that is drawn over every frame, such as a surface marker.
struct ScreenOverlay {
  QImage pixels;
  QPoint top_left_px;
};

// The content of the subject's screen for one frame.
struct ScreenContent {
  int background_grey = 128;
  std::optional<PreparedImage> image;
  std::optional<ApertureCircle> aperture;  // Applies to `image`.
  std::optional<Placement> mask;           // The area of a pattern that is independent of the image that it replaces.
  std::optional<Point> target_px;
  bool has_cross = false;
  std::optional<RatingScale> rating;
  std::optional<bool> is_photodiode_white;  // nullopt if there is no photodiode patch.
  std::string text;                         // Shown to the subject.
  std::vector<ScreenOverlay> overlays;
  bool expects_press = false;     // The display must capture the subject's button press.
  bool expects_location = false;  // Shows the pointer, so that the subject can click a position.
  bool requests_head_movement = false;
  std::shared_ptr<const PreparedScreen> trial_screen;  // The screen that this frame belongs to; null between trials.

  // Operator content. It appears on the subject's screen only in a single-screen setup.
  std::string prompt;
  std::optional<Validation> validation;
  std::vector<Point> calibration_points_px;  // Points that the operator can repeat.
  bool show_eye = false;
};

// Returns whether `a` and `b` are certain to give the same pixels.
[[nodiscard]] bool isVisuallyEqual(const ScreenContent& a, const ScreenContent& b);

}  // namespace gazewright::experiment
