#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/gaze/eye_features.h"
#include "core/gaze/gaze_sample.h"
#include "core/geometry/screen.h"
#include "core/study/camera_settings.h"
#include "core/study/display_timing.h"

// The results of a rig check. They hold timing and summary statistics, and neither gaze positions nor images.
namespace gazewright::experiment {

struct MonitorMeasurements {
  DisplayTiming timing;
  std::vector<double> frame_intervals_ms;
};

// The samples of a source while a central target was displayed.
struct FixationRecording {
  Interval interval;
  Point target_px;
  std::span<const GazeSample> gaze;
  std::span<const FrameFeatures> frames;  // Parallel to `gaze`, or empty for a source without camera frames.
  std::size_t dropped_count = 0;          // The samples of `gaze` that stand for dropped frames.
};

struct SourceMeasurements {
  std::optional<LockedCamera> camera;
  std::vector<double> sample_intervals_ms;
  double rate_hz = 0;  // Excludes the dropped samples.
  double dropped_fraction = 0;
  double data_loss = 1;  // The fraction of the time without gaze, or without a pupil if there is no gaze at all.
  // Medians over consecutive windows of kPrecisionWindowMs, so that blinks and saccades do not count.
  std::optional<double> rms_s2s_deg;
  std::optional<double> sd_deg;
  std::optional<double> accuracy_deg;
  std::optional<double> pupil_rms_s2s_px;  // Of the pupil centre, in camera pixels. Needs no calibration.
};

struct RigMeasurements {
  std::optional<MonitorMeasurements> monitor;  // nullopt for a headless check.
  std::optional<SourceMeasurements> source;    // nullopt for the mouse.
  std::vector<std::string> warnings;
};

inline constexpr double kPrecisionWindowMs = 250;

[[nodiscard]] SourceMeasurements measureSource(const FixationRecording& recording, const ScreenGeometry& screen);

}  // namespace gazewright::experiment
