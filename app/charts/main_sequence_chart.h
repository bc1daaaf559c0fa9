#pragma once

#include <span>

#include "analysis/evaluation/saccades.h"
#include "app/charts/figure.h"

namespace gazewright::app {

// Draws the saccades of `sequences`, one per cell of `split`, with their fitted power laws. A cell with another measure
// than the first that has saccades is left out. The figure is empty without saccades.
[[nodiscard]] Figure makeMainSequenceFigure(const analysis::Split& split,
                                            std::span<const analysis::MainSequence> sequences);

}  // namespace gazewright::app
