#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "experiment/display/prepared_screen.h"

namespace gazewright::experiment {

// Evaluates the gaze-contingent parts of one screen on raw samples, without the delay of the fixation parser.
class GazeContingency {
 public:
  // The timestamps of the samples on which the next frame depends.
  struct Triggers {
    std::optional<double> gaze_reached_ms;  // `until_gaze` is met.
    std::optional<double> saccade_ms;       // The image changes in the next frame. Set at most once.
    std::optional<double> aperture_ms;      // Unset if the newest sample is lost; the aperture then stays where it was.
  };

  // `screen` must outlive this object. `drift_px` is subtracted from every sample.
  GazeContingency(const PreparedScreen& screen, const ScreenGeometry& geometry, Point drift_px);

  [[nodiscard]] bool needsSamples() const;
  // Updates `state` for the next frame. `history` may only grow between calls. `onset_ms` is nullopt before the first
  // frame.
  [[nodiscard]] Triggers updateState(std::span<const GazeSample> history, std::optional<double> onset_ms,
                                     FrameState& state);

 private:
  [[nodiscard]] bool isInGazeRegion(Point gaze_px) const;
  [[nodiscard]] std::optional<double> findGazeReachedMs(std::span<const GazeSample> history, double onset_ms);
  [[nodiscard]] std::optional<double> computeNewestVelocityDegS(std::span<const GazeSample> history) const;

  const ResolvedScreen* spec_;
  ScreenGeometry geometry_;
  Point drift_px_;
  Placement placement_;
  const Aoi* gaze_aoi_;
  std::size_t next_sample_index_ = 0;
  std::optional<double> hold_start_ms_;
};

}  // namespace gazewright::experiment
