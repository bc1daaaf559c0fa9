#pragma once

#include <string>

#include "core/study/session.h"

// Phrases of the methods paragraph that describe the design that a native session ran.
namespace gazewright::analysis {

// Completes "A trial showed ...". A value from a column is given as its levels or range in `header.plan`.
[[nodiscard]] std::string describeTrialScreens(const SessionHeader& header);

// Completes "A session had ...": the numbers of trials and blocks, their order, and breaks.
[[nodiscard]] std::string describeTrialOrder(const SessionHeader& header);

}  // namespace gazewright::analysis
