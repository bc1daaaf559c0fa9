#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/evaluation/transitions.h"
#include "app/charts/matrix.h"
#include "app/charts/summary_charts.h"

namespace gazewright::app {

// Returns `matrices`, one per cell of `analysis`, as one table and side by side on one colour scale.
[[nodiscard]] Chart makeMatrixChart(const analysis::Analysis& analysis,
                                    std::span<const analysis::LabelledMatrix> matrices, MatrixStyle style);

// Returns poolTransitions() of each cell of `analysis`.
[[nodiscard]] std::vector<analysis::TransitionMatrix> poolCellTransitions(const analysis::Analysis& analysis,
                                                                          analysis::Level level,
                                                                          const std::optional<std::string>& viewer = {},
                                                                          const std::optional<std::string>& image = {},
                                                                          const Progress& progress = {});

// `matrices` are those of poolCellTransitions().
[[nodiscard]] Chart makeTransitionChart(const analysis::Analysis& analysis,
                                        std::span<const analysis::TransitionMatrix> matrices,
                                        analysis::TransitionScale scale);

}  // namespace gazewright::app
