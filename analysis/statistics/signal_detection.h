#pragma once

#include <cstddef>

namespace gazewright::analysis {

struct DetectionCounts {
  std::size_t hit_count = 0;
  std::size_t signal_count = 0;
  std::size_t false_alarm_count = 0;
  std::size_t noise_count = 0;
};

struct DetectionIndices {
  double d_prime = 0;
  double criterion = 0;  // Positive for a bias towards "no".
};

// Equal-variance signal detection indices with the log-linear correction, which adds 0.5 to each of the four counts.
[[nodiscard]] DetectionIndices computeDetectionIndices(const DetectionCounts& counts);

}  // namespace gazewright::analysis
