#pragma once

#include "core/base/table.h"
#include "core/study/study.h"

namespace gazewright::app {

// The number of columns before the variables in the result of `makeSubjectOverview`.
inline constexpr int kSubjectSummaryColumnCount = 5;

// Returns a row for each subject who has a session or is listed in subjects.csv, in natural order: the id, the session
// count, the sources, whether the sessions are simulated, the complete trial count, and then each variable as text.
[[nodiscard]] Table makeSubjectOverview(const Study& study);

}  // namespace gazewright::app
