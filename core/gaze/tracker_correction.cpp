#include "core/gaze/tracker_correction.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "core/base/text.h"

namespace gazewright::inline core {

std::array<double, 6> TrackerCorrection::computeTerms(Point position_px) const {
  constexpr double kLimit = 1.5;
  const Point from_centre_px = position_px - screen_px.getCentre();
  const double u = std::clamp(2 * from_centre_px.x / std::max(1, screen_px.width), -kLimit, kLimit);
  const double v = std::clamp(2 * from_centre_px.y / std::max(1, screen_px.height), -kLimit, kLimit);
  return {1, u, v, u * u, u * v, v * v};
}

TrackerSample TrackerCorrection::correctSample(TrackerSample sample) const {
  for (auto&& [eye, eye_coefficients] : std::views::zip(sample.eyes, coefficients)) {
    if (!eye.position) continue;
    const std::array<double, 6> terms = computeTerms(*eye.position);
    for (const auto& [coefficient, term] : std::views::zip(eye_coefficients, terms))
      *eye.position += coefficient * term;
  }
  return sample;
}

std::string TrackerCorrection::formatSummary() const {
  std::vector<std::string> descriptions;
  for (const auto& [eye_name, eye_coefficients] : std::views::zip(kEyes.names, coefficients)) {
    const std::size_t count = eye_coefficients.size();
    const bool is_copy = &eye_coefficients != &coefficients.front() && eye_coefficients == coefficients.front();
    if (count == 0 || is_copy) continue;
    descriptions.push_back(std::format("{}: {}", eye_name,
                                       count == 1   ? "offset"
                                       : count <= 3 ? "affine"
                                                    : "quadratic"));
  }
  return std::format("correction ({})", descriptions.empty() ? "none" : joinText(descriptions, "; "));
}

void applyTrackerCorrections(std::span<TrackerSample> samples, std::span<const TrackerCorrection> corrections) {
  for (TrackerSample& sample : samples) {
    const auto started = std::ranges::find_last_if(
        corrections, [&](const TrackerCorrection& correction) { return correction.from_ms <= sample.time_ms; });
    if (!started.empty()) sample = started.front().correctSample(sample);
  }
}

}  // namespace gazewright::inline core
