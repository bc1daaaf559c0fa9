#pragma once

#include <string>
#include <vector>

#include "analysis/evaluation/time_alignment.h"

// The proportion of looks to each of several AOIs. computeLooks() in time_course.h gives that of one.
namespace gazewright::analysis {

struct StateLooks {
  std::string name;
  BinValues values;
};

// Returns the looks of one viewing to each of `states`, or to the AOIs of `options.aoi` if that is set.
[[nodiscard]] std::vector<StateLooks> computeViewingLooks(const AlignedViewing& aligned, const States& states,
                                                          const TimeBins& bins, const TimeCourseOptions& options);

struct LookSummaries {
  struct Entry {
    std::string name;
    TimeCourseSummary summary;  // Has a series per cell of the analysis.
    double total_looks = 0;     // The sum of the proportions over all bins and trials.
  };

  std::vector<Entry> entries;  // In natural order, with the background last.
  std::vector<std::string> warnings;
};

// Returns the means for `options.aoi`, or else for each state of `options.level` as pooled over the images. A state's
// mean is over the viewings of the images that have it.
[[nodiscard]] LookSummaries summariseLooks(const Analysis& analysis, const TimeCourseOptions& options,
                                           const Progress& progress = {});

}  // namespace gazewright::analysis
