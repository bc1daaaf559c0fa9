#include "core/study/design_problem.h"

#include <format>
#include <vector>

namespace gazewright::inline core {

std::string DesignProblem::formatMessage() const {
  std::vector<std::string> location;
  if (screen) location.push_back(std::format("screen \"{}\"", screen->getText()));
  if (trial_number) location.push_back(std::format("trial {}", *trial_number));
  if (!column.empty()) location.push_back(std::format("column \"{}\"", column));
  return location.empty() ? message : joinText(location, ", ") + ": " + message;
}

}  // namespace gazewright::inline core
