#pragma once

namespace gazewright::inline core {

// Returns the end time of a typical saccade of `amplitude_deg` that starts at `onset_ms`, by the linear main sequence.
[[nodiscard]] constexpr double computeSaccadeEndMs(double onset_ms, double amplitude_deg) {
  return onset_ms + 21 + 2.2 * amplitude_deg;
}

}  // namespace gazewright::inline core
