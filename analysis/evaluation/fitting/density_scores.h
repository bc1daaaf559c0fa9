#pragma once

#include "analysis/models/common/density/oculomotor_bias.h"
#include "core/base/table.h"

// The scores that fitting and training report.
namespace gazewright::analysis {

inline constexpr std::array<std::string_view, 4> kFitScoreNames{"sp", "nss", "bits_per_fixation", "scanmatch"};
using FitScores = std::array<std::optional<double>, kFitScoreNames.size()>;

// `bits_per_fixation` is the information gain over a uniform density. ScanMatch samples one scanpath per observed
// scanpath.
[[nodiscard]] FitScores scorePrediction(const ImagePrediction& prediction, const OculomotorBias& bias, Random random);

// Appends the columns for appendSummaryCells().
[[nodiscard]] std::vector<Column> appendSummaryColumns(std::vector<Column> columns);
// Appends each score's mean over the images, and its standard error.
[[nodiscard]] std::vector<Cell> appendSummaryCells(std::vector<Cell> row, std::span<const FitScores> by_image);

}  // namespace gazewright::analysis
