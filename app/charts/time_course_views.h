#pragma once

#include "app/charts/summary_charts.h"

// The time courses of an analysis, under its `AnalysisOptions::time_course`.
namespace gazewright::app {

// Shows a series per AOI or, for a split analysis, a panel per AOI with a series per cell. The figure has only the AOIs
// with the most looks, and the table has all.
[[nodiscard]] Chart computeLookChart(const analysis::Analysis& analysis, const Progress& progress, bool show_subjects);

// Shows a series per cell.
[[nodiscard]] Chart computePupilChart(const analysis::Analysis& analysis, const Progress& progress, bool show_subjects);

}  // namespace gazewright::app
