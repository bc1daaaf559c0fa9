#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/gaze/gaze_sample.h"
#include "core/study/exclusion.h"

namespace gazewright::inline core {

// The combined effect of the trial corrections of one viewing.
struct ViewingCorrection {
  Point shift_px;
  std::string shift_reason;
  std::string keep_reason;
};

// A subject's eye movements during one presentation.
struct Viewing {
  std::size_t trial_index = 0;
  std::size_t presentation_index = 0;
  std::optional<double> px_per_degree;  // In image pixels, as displayed; nullopt for imported scanpaths.
  std::vector<Fixation> fixations;      // Drift-corrected; includes the fixation in progress at image onset.
  std::optional<double> data_loss;
  std::optional<double> rms_s2s_deg;  // Within fixations.
  std::optional<Exclusion> exclusion;
  std::optional<double> rate_hz;    // Sampling rate, including lost samples.
  Point drift_px;                   // The offset subtracted from the fixations, in screen pixels.
  std::optional<double> drift_deg;  // The offset at the drift check, under the current calibration.
  // Set only in corrected viewings:
  std::optional<ViewingCorrection> correction;
  std::vector<std::string> unevaluated_rules;  // Conditions of the rules whose measure is unavailable.

  // Returns an empty string if the viewing is included in results.
  [[nodiscard]] std::string formatExclusion() const { return exclusion ? exclusion->formatReason() : ""; }
};

// Returns one Viewing per presentation of `session`, in order. Imported fixations are used unchanged.
[[nodiscard]] std::vector<Viewing> deriveViewings(const SessionRecord& session, std::span<const GazeSample> gaze,
                                                  const AnalysisSettings& settings);

}  // namespace gazewright::inline core
