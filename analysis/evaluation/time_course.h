#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/evaluation/analysis.h"
#include "analysis/selection/split.h"

namespace gazewright::analysis {

// Equal, adjacent bins. Time 0 is an edge between bins.
struct TimeBins {
  TimeOrigin origin = TimeOrigin::Onset;
  double from_ms = 0;  // Negative back from the response or the offset, and for the pupil's baseline.
  double bin_ms = 50;
  std::size_t count = 0;

  // `index` may equal `count`, for the end of the last bin.
  [[nodiscard]] double getStartMs(std::size_t index) const { return from_ms + static_cast<double>(index) * bin_ms; }
};

// A value per bin; nullopt where there is no data.
using BinValues = std::vector<std::optional<double>>;

// One quantity over time in each trial. It points into the Analysis that it was computed from.
struct TimeCourse {
  struct Trial {
    SelectedViewing viewing;
    BinValues values;  // Has `bins.count` elements.
  };

  std::string name;         // The AOI or class. Empty for the pupil.
  std::string value_label;  // The axis title, such as "Proportion of looks".
  TimeBins bins;
  std::vector<Trial> trials;          // In the order of listViewings().
  std::vector<std::string> warnings;  // Count the viewings that were left out, by cause.
  bool is_proportion = false;
  PupilUnit pupil_unit = PupilUnit::Arbitrary;  // For the pupil.
};

// Returns the fraction of each bin's fixation time that is on the AOIs of `aoi`. A bin without a fixation is missing,
// and a viewing without such an AOI is left out. Throws Error if `aoi` matches nothing.
[[nodiscard]] TimeCourse computeLooks(const Analysis& analysis, const AoiSelector& aoi,
                                      const TimeCourseOptions& options);

// Returns the change of pupil size from the baseline, in the recordings' unit, without the excluded trials. Reads the
// session files. Throws Error if the sessions have different units.
[[nodiscard]] TimeCourse computePupilChange(const Analysis& analysis, const TimeCourseOptions& options,
                                            const Progress& progress = {});

// Time courses averaged over each subject's trials, and then over subjects.
struct TimeCourseSummary {
  struct Series {
    std::string label;
    BinValues mean;
    BinValues ci_low;  // The 95% t interval over subjects; missing with fewer than two.
    BinValues ci_high;
    std::vector<std::size_t> subject_counts;
    std::vector<BinValues> subject_means;
    std::size_t cell_index = 0;
  };

  std::string value_label;
  TimeBins bins;
  std::vector<Series> series;
  PupilUnit pupil_unit = PupilUnit::Arbitrary;  // For the pupil.
};

// Returns a series for each cell of `split` that has a trial in `course`.
[[nodiscard]] TimeCourseSummary summariseTimeCourse(const TimeCourse& course, const Split& split);

}  // namespace gazewright::analysis
