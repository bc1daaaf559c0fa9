#include "core/io/import/gaze_coverage.h"

#include <format>

namespace gazewright::inline core {

GazeCoverage::GazeCoverage(const SessionRecord& session)
    : screen_px_(session.header.settings.screen.value().size_px), eye_(session.header.eye.value_or(Eye::Mean)) {
  for (const Presentation& presentation : session.getAllPresentations()) {
    if (!session.header.uses_vendor_fixations)
      sample_intervals_.push_back(getPresentationInterval(session.header, presentation));
    for (const Fixation& fixation : presentation.imported_fixations)
      addPosition(presentation.placement.screenFromImage(fixation.position_px));
  }
}

void GazeCoverage::addPosition(Point position_px) {
  ++position_count_;
  on_screen_count_ += screen_px_.contains(position_px) ? 1 : 0;
}

void GazeCoverage::addSample(const TrackerSample& sample) {
  while (interval_index_ < sample_intervals_.size() && sample_intervals_[interval_index_].to_ms <= sample.time_ms)
    ++interval_index_;
  if (interval_index_ == sample_intervals_.size() || sample.time_ms < sample_intervals_[interval_index_].from_ms)
    return;
  if (const auto position_px = sample.getEye(eye_).position) addPosition(*position_px);
}

std::optional<std::string> GazeCoverage::formatWarning() const {
  if (position_count_ == 0) return "no usable gaze: every position is lost or outside the trials";
  if (2 * on_screen_count_ >= position_count_) return std::nullopt;
  return std::format(
      "{}{} of {} positions are outside the screen of {} x {} px; check the resolution, and --map "
      "position_unit and origin",
      hasUsableGaze() ? "" : "no usable gaze: ", position_count_ - on_screen_count_, position_count_, screen_px_.width,
      screen_px_.height);
}

}  // namespace gazewright::inline core
