#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "analysis/evaluation/time_course.h"
#include "app/charts/figure.h"

namespace gazewright::app {

// A marked time interval, such as a cluster of a permutation test.
struct TimeMark {
  Interval interval;
  QString label;              // Such as "p = .003".
  bool is_emphasised = true;  // Shades the plot. Otherwise only a thin bar above the time axis is drawn.
};

struct ValueRange {
  double low = 0;
  double high = 0;
};

struct TimeCourseStyle {
  bool show_subjects = false;  // Adds a faint line for each subject.
  std::vector<TimeMark> marks;
  QString title;                          // Above the plot; may be empty.
  std::optional<ValueRange> value_range;  // nullopt for that of computeValueRange().
};

// Returns the range of the value axis, which includes 0.
[[nodiscard]] ValueRange computeValueRange(const analysis::TimeCourseSummary& summary, bool show_subjects);

// Draws each series as its mean with a band for the 95% CI, in the colour of its `cell_index`. The figure is empty
// without data, and can be painted on any thread.
[[nodiscard]] Figure makeTimeCourseFigure(analysis::TimeCourseSummary summary, TimeCourseStyle style = {});

}  // namespace gazewright::app
