#include "app/controller/design/design_checker.h"

#include <cmath>
#include <format>
#include <span>
#include <utility>

#include "core/base/text.h"
#include "experiment/design/design_summary.h"
#include "experiment/design/design_validation.h"
#include "experiment/design/list_assignment.h"

namespace gazewright::app {
namespace {

std::string formatSessionSummary(const ProtocolSettings& protocol, std::span<const Trial> trials) {
  if (trials.empty()) return "No trials yet";
  const experiment::DurationEstimate estimate = experiment::estimateDuration(protocol, trials);
  const auto to_minutes = [](double duration_ms) { return std::lround(std::ceil(duration_ms / 60'000)); };
  std::string summary = formatCount(estimate.trial_count, "trial") + " per session";
  if (const std::size_t list_count = experiment::collectListNames(protocol, trials).size(); list_count > 0)
    summary += " · " + formatCount(list_count, "list");
  summary += std::format(" · about {} min", to_minutes(estimate.typical_ms));
  if (to_minutes(estimate.max_ms) > to_minutes(estimate.typical_ms))
    summary += std::format(", at most {}", to_minutes(estimate.max_ms));
  return summary;
}

}  // namespace

void DesignChecker::resetStimuli(std::shared_ptr<const Study> loaded_study) {
  stimuli_ = std::make_shared<StimulusCatalogue>(document_->getLayout(), std::move(loaded_study));
}

void DesignChecker::startCheck() {
  const auto check_design = [protocol = document_->getProtocol(), trials = document_->getSharedTrials(),
                             stimuli = stimuli_](const Progress& progress) {
    const auto find_stimulus = [&](const std::string& name) {
      progress.reportFraction(0.5);
      return stimuli->findStimulus(name);
    };
    return DesignReport{experiment::findDesignProblems(protocol, *trials, find_stimulus),
                        formatSessionSummary(protocol, *trials), experiment::suggestFactorColumns(protocol, *trials)};
  };
  const auto set_report = [this](DesignReport report) {
    report_ = std::move(report);
    Q_EMIT reportChanged();
  };
  job_ = jobs_->startJob("Checking the design", check_design, set_report, [set_report](const QString& error) {
    set_report({.problems = {{.message = error.isEmpty() ? "the check was cancelled" : error.toStdString()}}});
  });
}

}  // namespace gazewright::app
