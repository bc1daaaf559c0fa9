#include "analysis/evaluation/time_course_options.h"

#include <string_view>

#include "core/base/error.h"

namespace gazewright::analysis {

void PupilOptions::validate() const {
  constexpr double kMaxDurationMs = 60'000;
  const auto require_duration = [](std::string_view name, double duration_ms) {
    requireOption(duration_ms >= 0 && duration_ms <= kMaxDurationMs, name, duration_ms, "must be from 0 to 60000 ms");
  };
  require_duration("the blink padding", blink_padding_ms);
  require_duration("the longest interpolated gap", max_gap_ms);
  require_duration("the smoothing window", smoothing_ms);
  requireOption(baseline_from_ms >= -kMaxDurationMs, "the baseline's start", baseline_from_ms,
                "must be -60000 ms or more");
  requireOption(baseline_to_ms > baseline_from_ms && baseline_to_ms <= kMaxDurationMs, "the baseline's end",
                baseline_to_ms, "must be after its start, and at most 60000 ms");
  requireOption(max_missing_fraction >= 0 && max_missing_fraction <= 1, "the maximum missing proportion",
                max_missing_fraction, "must be from 0 to 1");
}

void TimeCourseOptions::validate() const {
  constexpr double kMaxTimeMs = 3'600'000;
  requireOption(bin_ms >= 1 && bin_ms <= kMaxTimeMs, "the bin width", bin_ms, "must be from 1 to 3600000 ms");
  if (span_ms)
    requireOption(*span_ms > 0 && *span_ms <= kMaxTimeMs, "the span", *span_ms,
                  "must be above 0 and at most 3600000 ms");
  pupil.validate();
}

}  // namespace gazewright::analysis
