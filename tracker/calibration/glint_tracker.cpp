#include "tracker/calibration/glint_tracker.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

namespace gazewright::tracker {
namespace {

constexpr int kMaxUndetectedFrames = 30;

struct LargestResidual {
  double distance_px = 0;
  std::size_t index = 0;
};

// Fits `match` to `offsets`, and returns the glint that deviates most.
LargestResidual findLargestResidual(PatternMatch match, std::span<const Point> offsets) {
  match.fitTransform(offsets, true);
  LargestResidual largest;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const double distance_px = match.computeResidualPx(offsets, i);
    if (distance_px > largest.distance_px) largest = {distance_px, i};
  }
  return largest;
}

}  // namespace

GlintTracker::GlintTracker(GlintPattern pattern)
    : pattern_(std::move(pattern)),
      recent_offsets_(pattern_.offsets),
      last_pupil_(pattern_.reference_pupil_px),
      last_centre_(pattern_.reference_centre_px),
      undetected_frame_count_(kMaxUndetectedFrames) {}

void GlintTracker::skipFrame() {
  undetected_frame_count_ = std::min(undetected_frame_count_ + 1, kMaxUndetectedFrames);
}

void GlintTracker::markDiscontinuity() { undetected_frame_count_ = kMaxUndetectedFrames; }

// A reflection that touches a glint displaces it. It is removed if the other three or more fit much better without it.
void GlintTracker::removeDisplacedGlint(PatternMatch& match) const {
  if (match.glint_count < 4) return;
  const double min_residual_px = 0.2 * pattern_.tolerance_px * match.scale;
  const LargestResidual largest = findLargestResidual(match, recent_offsets_);
  // The recent offsets may have followed a reflection that has now gone, so the learned ones must also disagree.
  if (std::min(largest.distance_px, findLargestResidual(match, pattern_.offsets).distance_px) < min_residual_px) return;
  PatternMatch reduced = match;
  reduced.glints[largest.index].reset();
  reduced.fitTransform(recent_offsets_, true);
  if (findLargestResidual(reduced, recent_offsets_).distance_px < 0.5 * largest.distance_px) match = reduced;
}

void GlintTracker::refineMatch(PatternMatch& match) {
  match.fitTransform(recent_offsets_, true);
  removeDisplacedGlint(match);
  const bool is_complete = match.glint_count == pattern_.offsets.size();
  // A complete match uses the learned offsets. The recent offsets are themselves derived from the centre, so using them
  // would accumulate drift. An incomplete match measures the scale poorly, so it changes the scale slowly.
  if (!is_complete) match.scale = std::lerp(last_scale_, match.scale, match.glint_count >= 3 ? 0.3 : 0.05);
  match.fitTransform(is_complete ? pattern_.offsets : recent_offsets_, is_complete);
  for (std::size_t i = 0; i < recent_offsets_.size(); ++i) {
    Point& offset = recent_offsets_[i];
    offset += is_complete ? ((*match.glints[i] - match.centre) / match.scale - offset) * 0.3
                          : (pattern_.offsets[i] - offset) * 0.02;
  }
}

GlintTracker::Result GlintTracker::trackGlints(const EyeFeatures& eye) {
  const Point pupil = eye.pupil->centre;
  const Point pupil_step = pupil - last_pupil_;
  const PatternPrior prior{
      .centre_after_rotation = last_centre_ + pupil_step * kGlintMotionRatio,
      .centre_after_translation = last_centre_ + pupil_step,
      .centre_sd_px = pattern_.tolerance_px * (1.5 + 0.3 * undetected_frame_count_) + 0.1 * norm(pupil_step),
      .scale = last_scale_,
      .log_scale_sd = 0.08 + 0.005 * undetected_frame_count_};
  std::optional<PatternMatch> match = locatePattern(pattern_, eye.glints, prior);
  if (match) {
    refineMatch(*match);
    last_pupil_ = pupil;
    last_centre_ = match->centre;
    last_scale_ = match->scale;
    undetected_frame_count_ = 0;
  } else {
    skipFrame();
  }
  const Point centre = match ? match->centre : prior.centre_after_rotation;
  return {{pupil - centre, centre, std::log(last_scale_), eye.pupil->major}, match.has_value()};
}

}  // namespace gazewright::tracker
