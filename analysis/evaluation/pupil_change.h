#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/evaluation/time_course.h"

// The pupil's time course with its excluded trials. computePupilChange() in time_course.h gives the others.
namespace gazewright::analysis {

enum class PupilExclusion { NoData, NoBaseline, TooMuchMissing };
inline constexpr EnumNames<PupilExclusion, 3> kPupilExclusions{
    {"no pupil size", "no pupil size in the baseline", "too much missing"}};

struct PupilTrials {
  struct Trial {
    SelectedViewing viewing;
    BinValues changes;  // Empty if the trial is excluded.
    std::optional<double> baseline;
    double missing_fraction = 1;
    std::optional<PupilExclusion> exclusion;
  };

  TimeBins bins;
  Interval baseline_interval;  // Relative to the screen's onset.
  std::vector<Trial> trials;   // In the order of listViewings(), without the sessions that have no samples.
  std::vector<std::string> warnings;
};

// Reads the session files. If the baseline is the default one, and most of the recorded trials of `analysis` have no
// sample in it, as when a tracker starts with the display, an interval of that length after the onset is used instead.
[[nodiscard]] PupilTrials computePupilTrials(const Analysis& analysis, const TimeCourseOptions& options,
                                             const Progress& progress = {});

}  // namespace gazewright::analysis
