#pragma once

#include "analysis/evaluation/leaderboard.h"
#include "app/charts/figure.h"

namespace gazewright::app {

// Returns one panel each for Sp, MPD, ScanMatch, NSS and AUC, with each predictor's mean and confidence interval.
[[nodiscard]] Figure makeLeaderboardFigure(const analysis::Leaderboard& leaderboard);

}  // namespace gazewright::app
