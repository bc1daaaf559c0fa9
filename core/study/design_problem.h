#pragma once

#include <optional>
#include <string>
#include <utility>

#include "core/base/error.h"
#include "core/study/screens.h"

namespace gazewright::inline core {

// A reason why a design cannot run, and its location. A member that does not apply is empty.
struct DesignProblem {
  std::optional<ScreenName> screen;
  std::string key;  // Of study.toml, such as "duration_ms" or "until_gaze.aoi".
  std::optional<int> trial_number;
  std::string column;  // Of trials.csv.
  std::string message;

  // Returns text such as: screen "flicker", trial 7, column "limit": duration_ms is "x", expected a number.
  [[nodiscard]] std::string formatMessage() const;
  friend bool operator==(const DesignProblem&, const DesignProblem&) = default;
};

class DesignError : public Error {
 public:
  explicit DesignError(DesignProblem problem) : Error("{}", problem.formatMessage()), problem_(std::move(problem)) {}

  [[nodiscard]] const DesignProblem& getProblem() const { return problem_; }

 private:
  DesignProblem problem_;
};

}  // namespace gazewright::inline core
