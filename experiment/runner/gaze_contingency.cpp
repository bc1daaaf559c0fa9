#include "experiment/runner/gaze_contingency.h"

#include <algorithm>
#include <ranges>

namespace gazewright::experiment {
namespace {

// Between consecutive samples at 1000 Hz, noise of 0.1 degrees would reach the default threshold of 100 degrees/s.
constexpr double kMinVelocitySpanMs = 6;
// A longer interval between two samples is a gap in the data, which a displacement across it must not be taken for.
constexpr double kMaxVelocitySpanMs = 50;

}  // namespace

GazeContingency::GazeContingency(const PreparedScreen& screen, const ScreenGeometry& geometry, Point drift_px)
    : spec_(&screen.spec),
      geometry_(geometry),
      drift_px_(drift_px),
      placement_(screen.getPlacement(geometry.size_px)),
      gaze_aoi_(screen.spec.until_gaze ? screen.findAoi(screen.spec.until_gaze->aoi) : nullptr) {}

bool GazeContingency::needsSamples() const { return spec_->until_gaze || spec_->saccade_change || spec_->aperture; }

bool GazeContingency::isInGazeRegion(Point gaze_px) const {
  const double radius_deg = spec_->until_gaze->radius_deg;
  if (!gaze_aoi_) return geometry_.computeAngleDeg(gaze_px, geometry_.size_px.getCentre()) <= radius_deg;
  return computeDistanceToRegion(gaze_aoi_->region, placement_.imageFromScreen(gaze_px)) <=
         radius_deg * placement_.getImagePxPerDegree(geometry_);
}

std::optional<double> GazeContingency::findGazeReachedMs(std::span<const GazeSample> history, double onset_ms) {
  for (; next_sample_index_ < history.size(); ++next_sample_index_) {
    const GazeSample& sample = history[next_sample_index_];
    if (sample.time_ms < onset_ms || !sample.position_px || !isInGazeRegion(*sample.position_px - drift_px_)) {
      hold_start_ms_.reset();
      continue;
    }
    hold_start_ms_ = hold_start_ms_.value_or(sample.time_ms);
    if (sample.time_ms - *hold_start_ms_ >= spec_->until_gaze->hold_ms - 1e-6) return sample.time_ms;
  }
  return std::nullopt;
}

std::optional<double> GazeContingency::computeNewestVelocityDegS(std::span<const GazeSample> history) const {
  const GazeSample& newest = history.back();
  for (const GazeSample& earlier : history | std::views::reverse) {
    const double span_ms = newest.time_ms - earlier.time_ms;
    if (!earlier.position_px || span_ms > kMaxVelocitySpanMs) return std::nullopt;
    if (span_ms >= kMinVelocitySpanMs)
      return 1000 * geometry_.computeAngleDeg(*earlier.position_px, *newest.position_px) / span_ms;
  }
  return std::nullopt;
}

GazeContingency::Triggers GazeContingency::updateState(std::span<const GazeSample> history,
                                                       std::optional<double> onset_ms, FrameState& state) {
  Triggers triggers;
  if (history.empty()) return triggers;
  const GazeSample& newest = history.back();
  if (spec_->aperture) {
    const auto valid =
        std::ranges::find_last_if(history, [](const GazeSample& sample) { return sample.position_px.has_value(); });
    if (!valid.empty()) state.gaze_px = *valid.front().position_px - drift_px_;
    if (newest.position_px) triggers.aperture_ms = newest.time_ms;
  }
  if (!onset_ms) {
    next_sample_index_ = history.size();
    return triggers;
  }
  if (spec_->until_gaze) triggers.gaze_reached_ms = findGazeReachedMs(history, *onset_ms);
  // Only the newest sample counts, so that a saccade that has ended already changes nothing.
  if (const auto& change = spec_->saccade_change; change && !state.has_saccade_changed &&
                                                  newest.time_ms >= *onset_ms + change->after_ms &&
                                                  computeNewestVelocityDegS(history) >= change->velocity_deg_s) {
    state.has_saccade_changed = true;
    triggers.saccade_ms = newest.time_ms;
  }
  return triggers;
}

}  // namespace gazewright::experiment
