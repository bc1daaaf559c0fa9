#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/evaluation/gaze_trace.h"
#include "app/charts/stimulus_views.h"
#include "core/study/resolved_screen.h"

namespace gazewright::app {

// The gaze of several viewers on one image, for playback.
struct Replay {
  struct Track {
    DisplayedViewer viewer;
    analysis::GazeTrace trace;
    std::optional<PupilUnit> pupil_unit;  // nullopt if the trace has no pupil sizes.
    std::optional<ResponseRecord> response;
  };
  struct ImageChange {
    double time_ms = 0;
    std::shared_ptr<const ImagePyramid> pyramid;
  };

  Scene scene;
  std::vector<Track> tracks;
  double from_ms = 0;
  double to_ms = 1;
  // What the first subject saw: each image of a sequence or a change during a saccade, and a moving window or mask.
  std::vector<ImageChange> image_changes;  // In time order.
  std::optional<GazeAperture> aperture;
  double aperture_radius_px = 0;
  std::size_t subject_track_index = 0;

  // Returns the scanpaths up to `time_ms`, with the gaze position and the image at that time.
  [[nodiscard]] Scene makeSceneAt(double time_ms) const;
};

[[nodiscard]] Replay makeReplay(const ViewSource& source);

// Plots x, y and pupil size over time, above the parsed events of the first viewer. The pupil axis has the unit of the
// first track with pupil sizes, and omits tracks with another unit.
[[nodiscard]] Figure makeTraceFigure(const std::shared_ptr<const Replay>& replay);
// Returns the part of that figure's `area` that the time axis spans.
[[nodiscard]] QRectF computeTracePlotRect(const QRectF& area);

}  // namespace gazewright::app
