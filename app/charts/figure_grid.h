#pragma once

#include <QString>
#include <cstddef>
#include <vector>

#include "app/charts/figure.h"

namespace gazewright::app {

struct TitledFigure {
  QString title;
  Figure figure;
};

inline constexpr std::size_t kMaxGridPanels = 30;

// Lays out the first kMaxGridPanels non-empty `panels` in rows, each below its title. A single panel without a title is
// returned as it is. The result has the footnote of the first, and sets `HitTarget::panel_index`.
[[nodiscard]] Figure arrangeFigures(std::vector<TitledFigure> panels, std::size_t max_column_count = 3);

}  // namespace gazewright::app
