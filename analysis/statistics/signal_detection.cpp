#include "analysis/statistics/signal_detection.h"

#include <boost/math/distributions/normal.hpp>

namespace gazewright::analysis {

DetectionIndices computeDetectionIndices(const DetectionCounts& counts) {
  const auto compute_z = [](std::size_t yes_count, std::size_t trial_count) {
    const double rate = (static_cast<double>(yes_count) + 0.5) / (static_cast<double>(trial_count) + 1);
    return boost::math::quantile(boost::math::normal(), rate);
  };
  const double hit_z = compute_z(counts.hit_count, counts.signal_count);
  const double false_alarm_z = compute_z(counts.false_alarm_count, counts.noise_count);
  return {hit_z - false_alarm_z, -(hit_z + false_alarm_z) / 2};
}

}  // namespace gazewright::analysis
