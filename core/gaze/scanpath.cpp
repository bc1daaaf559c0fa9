#include "core/gaze/scanpath.h"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace gazewright::inline core {

Fixation clipFixation(Fixation fixation, Interval interval) {
  const double onset_ms = fixation.onset_ms.value();
  fixation.is_truncated |= onset_ms + fixation.duration_ms.value_or(0) > interval.to_ms;
  if (fixation.is_truncated && fixation.duration_ms)
    fixation.duration_ms = std::min(*fixation.duration_ms, interval.to_ms - onset_ms);
  fixation.onset_ms = onset_ms - interval.from_ms;
  return fixation;
}

std::string Viewer::formatLabel() const {
  std::string label = shares_model_name ? "subject:" + name : name;
  if (repetition > 1) label += '#' + std::to_string(repetition);
  return label;
}

std::strong_ordering Viewer::operator<=>(const Viewer& other) const {
  return std::tuple(formatLabel(), repetition, shares_model_name) <=>
         std::tuple(other.formatLabel(), other.repetition, other.shares_model_name);
}

const std::string& Scanpath::getSubject() const {
  static const std::string no_subject;
  return kind == ViewerKind::Model ? no_subject : viewer.name;
}

std::vector<double> computeSaccadeAmplitudesDeg(const Scanpath& path, Size image_px) {
  std::vector<double> amplitudes_deg;
  if (!path.px_per_degree) return amplitudes_deg;
  for (const auto& [start, target] : path.fixations | std::views::pairwise) {
    if (const auto saccade_px = findSaccade(start.position_px, target, image_px))
      amplitudes_deg.push_back(norm(*saccade_px) / *path.px_per_degree);
  }
  return amplitudes_deg;
}

}  // namespace gazewright::inline core
