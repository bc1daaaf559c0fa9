#pragma once

#include <string>
#include <vector>

#include "analysis/selection/selection.h"
#include "core/base/table.h"

namespace gazewright::analysis {

// One number for each included viewing that has it. It points into the Analysis that it was computed from.
struct TrialMeasure {
  struct Trial {
    SelectedViewing viewing;
    double value = 0;
  };

  Column column;                      // Its name, unit and label.
  std::string aoi_label;              // Such as "class person". Empty for a measure of the whole trial.
  bool is_binary = false;             // Every value is 0 or 1 by definition, as for `correct` and `skipped`.
  std::vector<Trial> trials;          // In the order of listViewings().
  std::vector<std::string> warnings;  // Count the viewings without such an AOI, and those without a value.
};

}  // namespace gazewright::analysis
