#pragma once

#include <optional>
#include <set>

#include "analysis/statistics/labelled_matrix.h"
#include "app/charts/figure.h"

namespace gazewright::app {

struct MatrixStyle {
  QString row_title;
  QString column_title;
  QString value_title;
  bool starts_at_zero = true;                                       // If false, the scale starts at the minimum.
  std::set<std::pair<std::size_t, std::size_t>> crossed_out_cells;  // (row index, column index) pairs.
  std::set<std::pair<std::size_t, std::size_t>> outlined_cells;
  // Extend the colour scale, so that several matrices can share it.
  std::optional<double> scale_min;
  std::optional<double> scale_max;
};

// Returns a heat map of `matrix`, or an empty figure if it has no values.
[[nodiscard]] Figure makeMatrixFigure(analysis::LabelledMatrix matrix, MatrixStyle style);

}  // namespace gazewright::app
