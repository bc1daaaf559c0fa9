#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/aoi/aoi_selector.h"
#include "analysis/evaluation/analysis.h"
#include "analysis/evaluation/trial_measure.h"

namespace gazewright::analysis {

struct MeasureInfo {
  Column column;
  bool is_aoi_measure = false;
};

// Returns the measures of the table `aois`, those of a whole scanpath (fixation_count, fixation_duration_ms and
// saccade_amplitude_deg), then the columns of `trials` that hold numbers in this analysis, variables included.
[[nodiscard]] std::vector<MeasureInfo> listTrialMeasures(const Analysis& analysis);

// Returns the measure `name` of listTrialMeasures(). For an AOI measure, counts and dwell are summed over the AOIs of
// `aoi` (nullopt: all), the other measures treat them as one region, and a viewing without such an AOI is left out.
// Throws Error if `name` is unknown, if `aoi` matches nothing, or if it is given for another measure.
[[nodiscard]] TrialMeasure computeTrialMeasure(const Analysis& analysis, std::string_view name,
                                               const std::optional<AoiSelector>& aoi = {});

}  // namespace gazewright::analysis
