#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/evaluation/analysis.h"

namespace gazewright::analysis {

// The movement from one fixation to the next. Times are from the screen's onset, and positions in the image.
struct Saccade {
  std::size_t index = 0;  // Among the viewing's saccades, also those outside the time window.
  Point start_px;
  Point end_px;
  std::optional<double> onset_ms;
  std::optional<double> duration_ms;  // nullopt if the recording has no time between the fixations.
  std::optional<double> latency_ms;   // From the screen's onset for the first, else from that of the fixation before.
  std::optional<double> amplitude_deg;
  std::optional<double> direction_deg;        // In [0, 360): 0 is right and 90 is up.
  std::optional<double> peak_velocity_deg_s;  // Requires samples.
  bool is_interrupted = false;                // It spans a blink or other gap, so it has no duration and no velocity.
  AoiLabel start_aoi;
  AoiLabel end_aoi;
};

struct ViewingSaccades {
  SelectedViewing viewing;
  std::vector<Saccade> saccades;
};

// Returns the highest angular velocity in `interval`, over steps of about 4 ms or one sample if that is longer. Returns
// nullopt if a sample there is lost, or if there are fewer than two.
[[nodiscard]] std::optional<double> computePeakVelocityDegS(std::span<const GazeSample> gaze, Interval interval,
                                                            const ScreenGeometry& screen);

// Returns the saccades that begin in the time window, in the order of listViewings(). There is none across a loss that
// is longer than a blink. Reads the session files.
[[nodiscard]] std::vector<ViewingSaccades> findSaccades(const Analysis& analysis, const Progress& progress = {});

// The relation between the amplitude of saccades and their peak velocity or, without samples, their duration.
struct MainSequence {
  enum class Measure { PeakVelocity, Duration };
  // value = coefficient * amplitude_deg ^ exponent, by least squares on the logarithms.
  struct PowerLaw {
    double coefficient = 0;
    double exponent = 0;
    double r_squared = 0;
  };
  static constexpr double kMinAmplitudeDeg = 0.5;  // A smaller one is of the order of the tracker's noise.

  Measure measure = Measure::PeakVelocity;
  std::vector<Point> points;    // The amplitude in degrees, and the measure.
  std::optional<PowerLaw> fit;  // Requires three points, and two amplitudes.
  bool is_simulated = false;
};

[[nodiscard]] MainSequence computeMainSequence(const Analysis& analysis, const Progress& progress = {});

}  // namespace gazewright::analysis
