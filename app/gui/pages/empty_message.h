#pragma once

#include "app/gui/pages/page.h"

namespace gazewright::app {

// Returns why `analysis` has no sessions.
[[nodiscard]] inline const char* getEmptyMessage(const analysis::Analysis& analysis) {
  return analysis.getOptions().selection.filters.empty() ? kNoDataMessage : "No trial passes the filters above.";
}

}  // namespace gazewright::app
