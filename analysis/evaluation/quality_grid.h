#pragma once

#include "analysis/evaluation/analysis.h"
#include "analysis/statistics/labelled_matrix.h"
#include "core/study/trial_quality.h"

namespace gazewright::analysis {

// A quality measure per session and display of the analysed screen, including excluded viewings.
struct QualityGrid {
  LabelledMatrix matrix;                              // A row per session and a column per display, named "3" or "3.2".
  std::vector<std::vector<ScanpathSource>> viewings;  // Per value; null if the session lacks the trial.
  double worst_value = 0;
  double best_value = 0;

  QualityGrid() = default;
  QualityGrid(const Analysis& analysis, QualityMeasure measure);
};

}  // namespace gazewright::analysis
