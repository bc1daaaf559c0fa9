#pragma once

#include <QString>
#include <string>
#include <vector>

#include "analysis/contrasts/contrast.h"
#include "app/charts/figure.h"

namespace gazewright::app {

// Draws each condition as its subjects' means, its own mean and its confidence interval. Lines join a subject's means
// within a group. `subjects` holds the names for the tool tips. The figure can be painted on any thread.
[[nodiscard]] Figure makeMeansFigure(std::vector<analysis::MeanGroup> groups, std::vector<std::string> subjects,
                                     const QString& value_title);

}  // namespace gazewright::app
