#include "experiment/runner/calibration_points.h"

#include "core/base/error.h"

namespace gazewright::experiment {

CalibrationLayout makeCalibrationLayout(int point_count) {
  if (point_count == 5) return {{{.1, .1}, {.9, .1}, {.5, .5}, {.1, .9}, {.9, .9}}, {2, 0, 4, 1, 3}};
  requireOption(point_count == 9 || point_count == 13, "calibration_points", point_count, "must be 5, 9 or 13");
  CalibrationLayout layout{{{.1, .1}, {.5, .1}, {.9, .1}, {.1, .5}, {.5, .5}, {.9, .5}, {.1, .9}, {.5, .9}, {.9, .9}},
                           {4, 0, 7, 2, 3, 8, 1, 6, 5}};
  if (point_count == 13) {
    layout.points.insert(layout.points.end(), {{.3, .3}, {.7, .3}, {.3, .7}, {.7, .7}});
    layout.order = {4, 0, 12, 7, 2, 11, 3, 8, 9, 1, 6, 10, 5};
  }
  return layout;
}

}  // namespace gazewright::experiment
