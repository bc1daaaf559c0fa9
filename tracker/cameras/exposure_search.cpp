#include "tracker/cameras/exposure_search.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace gazewright::tracker {
namespace {

constexpr double kBrightnessTolerance = 15;
constexpr double kClippedBrightness = 235;
constexpr double kAssumedGainRangeStops = 5;  // Affects only the number of steps.

// Limited so that the sum of two counts cannot overflow, whatever range a driver reports.
int countControlSteps(const std::optional<ControlState>& range) {
  constexpr std::int64_t kMaxStepCount = 1 << 24;
  if (!range) return 0;
  return static_cast<int>(
      std::clamp<std::int64_t>((std::int64_t{range->max} - range->min) / range->step, 0, kMaxStepCount));
}

}  // namespace

ExposureSearch::ExposureSearch(const std::optional<ControlState>& exposure, const std::optional<ControlState>& gain)
    : exposure_(exposure),
      gain_(gain),
      exposure_step_count_(countControlSteps(exposure)),
      last_index_(exposure_step_count_ + countControlSteps(gain)) {
  if (exposure) index_ = std::clamp((exposure->value - exposure->min) / exposure->step, 0, exposure_step_count_);
}

std::optional<int> ExposureSearch::getExposure() const {
  if (!exposure_) return std::nullopt;
  return exposure_->min + std::min(index_, exposure_step_count_) * exposure_->step;
}

std::optional<int> ExposureSearch::getGain() const {
  if (!gain_) return std::nullopt;
  return gain_->min + std::max(index_ - exposure_step_count_, 0) * gain_->step;
}

void ExposureSearch::addMeasurement(double brightness) {
  if (settled_brightness_ && std::abs(brightness - *settled_brightness_) <= kBrightnessTolerance) return;
  settled_brightness_.reset();
  if (std::abs(brightness - kTargetBrightness) <= kBrightnessTolerance) return settleAt(brightness);

  const bool is_dark = brightness < kTargetBrightness;
  if (index_ == (is_dark ? last_index_ : 0)) return settleAt(brightness);
  (is_dark ? dark_index_ : bright_index_) = index_;
  // A contradiction means that the other bound was measured before the scene changed.
  if (dark_index_ && bright_index_ && *dark_index_ >= *bright_index_) (is_dark ? bright_index_ : dark_index_).reset();

  if (!dark_index_ || !bright_index_) {
    const int next_index = extrapolateIndex(brightness);
    index_ = is_dark ? std::clamp(next_index, index_ + 1, last_index_) : std::clamp(next_index, 0, index_ - 1);
  } else if (*bright_index_ - *dark_index_ > 1) {
    index_ = std::midpoint(*dark_index_, *bright_index_);
  } else {
    resolveAdjacentBounds(brightness);
  }
}

int ExposureSearch::extrapolateIndex(double brightness) const {
  const double ratio =
      brightness >= kClippedBrightness ? 0.4 : std::min(kTargetBrightness / std::max(brightness, 1.0), 4.0);
  if (exposure_ && (index_ < exposure_step_count_ || (index_ == exposure_step_count_ && ratio < 1))) {
    const double exposure = ratio * std::max(*getExposure(), exposure_->step);
    return static_cast<int>(
        std::min<double>(std::round((exposure - exposure_->min) / exposure_->step), exposure_step_count_));
  }
  const double gain_step_count = std::log2(ratio) / kAssumedGainRangeStops * (last_index_ - exposure_step_count_);
  return std::max(index_ + static_cast<int>(std::lround(gain_step_count)), exposure_step_count_);
}

// Either the camera's steps are coarser than the tolerance, or the older bound is stale. It is therefore measured once
// more, before the search settles on the darker setting.
void ExposureSearch::resolveAdjacentBounds(double brightness) {
  const bool is_dark = index_ == dark_index_;
  if (is_dark && rechecked_dark_index_ == dark_index_) return settleAt(brightness);
  rechecked_dark_index_ = dark_index_;
  index_ = is_dark ? *bright_index_ : *dark_index_;
}

void ExposureSearch::settleAt(double brightness) {
  settled_brightness_ = brightness;
  dark_index_ = bright_index_ = rechecked_dark_index_ = std::nullopt;
}

}  // namespace gazewright::tracker
