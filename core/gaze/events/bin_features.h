#pragma once

#include <span>
#include <vector>

#include "core/gaze/events/planar_buffer.h"
#include "core/gaze/events/sample_segment.h"

namespace gazewright::inline core {

// Computes features for each bin: the gaze displacement around it at several time scales, and the local noise, sampling
// rate and data loss. All are logarithms, so a displacement-to-noise ratio is a difference; none depends on direction.
class BinFeatures {
 public:
  static constexpr std::size_t kFeatureCount = 16;
  static constexpr std::size_t kBinsBefore = 57;
  static constexpr std::size_t kBinsAfter = 8;

  // The features extend `margin` columns beyond the bins at each end.
  BinFeatures(double px_per_degree, std::size_t margin) : degrees_per_px_(1 / px_per_degree), margin_(margin) {}

  void appendBins(std::span<const SampleSegment> bins);
  // Pads the end of the series, so that the last bins get features. The next call must be `takeFeatures`.
  void closeSeries();
  // Returns the features, with margins, of the bins whose context has become complete since the last call. The result
  // is empty if there are none, and is valid until the next call.
  [[nodiscard]] const PlanarBuffer& takeFeatures();

  struct Entry {
    float x_deg = 0;
    float y_deg = 0;
    float duration_ms = 0;  // 0 for padding.
    float loss_before_ms = 0;
  };

 private:
  void appendPadding(Entry edge_entry, std::size_t count);

  double degrees_per_px_;
  std::size_t margin_;
  std::vector<Entry> entries_;
  double end_ms_ = 0;
  bool is_closed_ = false;
  PlanarBuffer scratch_;
  PlanarBuffer features_;
};

}  // namespace gazewright::inline core
