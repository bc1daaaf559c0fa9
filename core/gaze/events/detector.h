#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/gaze/events/sample_segment.h"

namespace gazewright::inline core {

enum class BinLabel : std::uint8_t {
  Moving,
  Stationary,
  FixationStart,  // Stationary, and starts a new fixation even directly after another.
};

// The parameters that a detection method sets for the binner and the assembler.
struct DetectorParameters {
  double bin_width_ms = 0;
  double min_fixation_ms = 0;  // Default; ParserOptions can override it.
  bool bridges_dropouts = false;
  // A fixation shorter than the minimum can merge adjacent Moving bins within this radius.
  double merge_radius_px = 0;
  // A stationary bin farther than this from both neighbours is a spike, and is excluded from the fixation position.
  double spike_px = std::numeric_limits<double>::infinity();
};

// The method-specific stage of the parser: classifies each bin as stationary or moving.
class Detector {
 public:
  virtual ~Detector() = default;
  [[nodiscard]] virtual DetectorParameters getParameters() const = 0;
  // Appends one label per bin to `labels`, in order, as soon as it is determined.
  virtual void pushBins(std::span<const SampleSegment> bins, std::vector<BinLabel>& labels) = 0;
  // Labels the remaining bins and resets the state.
  virtual void flushBins(std::vector<BinLabel>& labels) = 0;
};

[[nodiscard]] std::unique_ptr<Detector> makeIvtDetector(double velocity_px_s);
[[nodiscard]] std::unique_ptr<Detector> makeIdtDetector(double dispersion_px, std::optional<double> window_ms);

}  // namespace gazewright::inline core
