#pragma once

#include <string>
#include <vector>

#include "analysis/evaluation/analysis.h"

namespace gazewright::app {

// Returns the first `max_count` of `lines`, followed by "And N more `noun`s." if there are more. `noun` may be empty.
[[nodiscard]] std::vector<std::string> truncateLines(std::vector<std::string> lines, std::size_t max_count,
                                                     std::string_view noun = {});

// Returns `message`, which has the format of the command line, with a capital letter and a full stop.
[[nodiscard]] std::string formatSentence(std::string message);

// Returns the subject, image and scanpath counts on one line.
[[nodiscard]] std::string formatAnalysisSummary(const analysis::Analysis& analysis);

// Returns lines for the selection's warnings and limits, `model_error`, the failed models and the study's warnings.
[[nodiscard]] std::string formatAnalysisWarnings(const analysis::Analysis& analysis, const std::string& model_error);

}  // namespace gazewright::app
