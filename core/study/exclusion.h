#pragma once

#include <string>

#include "core/study/session.h"

namespace gazewright::inline core {

// The reason why a viewing or trial is excluded from results.
struct Exclusion {
  enum class Cause { Interrupted, Skipped, Paused, Practice, DataLoss, ImageChanged, ImageMissing, Rule, Manual };

  Cause cause = Cause::Manual;
  std::string detail;  // For Rule, "CONDITION: REASON"; for Manual, the researcher's reason.

  // `status` must not be Complete.
  [[nodiscard]] static Exclusion fromStatus(TrialStatus status);

  [[nodiscard]] std::string formatReason() const;
  friend bool operator==(const Exclusion&, const Exclusion&) = default;
  friend auto operator<=>(const Exclusion& a, const Exclusion& b) { return a.formatReason() <=> b.formatReason(); }
};

}  // namespace gazewright::inline core
