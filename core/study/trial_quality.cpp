#include "core/study/trial_quality.h"

#include <map>

#include "core/base/descriptive_statistics.h"

namespace gazewright::inline core {
namespace {

std::optional<double> findLatestAccuracyDeg(const Session& session, auto&& predicate) {
  for (std::size_t index = session.validations.size(); index-- > 0;) {
    if (predicate(session.record.attempts[index]))
      return session.validations[index].computeMean(&TargetQuality::accuracy_deg);
  }
  return std::nullopt;
}

// Returns the latest error of the analysed eye before `time_ms`, or else the mean of the latest error of each eye.
std::optional<double> findImportedAccuracyDeg(const Session& session, double time_ms) {
  std::map<Eye, double> errors_deg;
  for (const ImportedValidation& validation : session.record.imported_validations) {
    if (validation.time_ms <= time_ms) errors_deg[validation.eye] = validation.mean_error_deg;
  }
  if (errors_deg.contains(session.eye)) return errors_deg.at(session.eye);
  RunningStatistics statistics;
  for (const auto& [eye, error_deg] : errors_deg) {
    if (session.eye == Eye::Mean || eye == Eye::Mean) statistics.add(error_deg);
  }
  return statistics.getMean();
}

}  // namespace

std::optional<double> measureQuality(const Session& session, const Viewing& viewing, QualityMeasure measure) {
  switch (measure) {
    case QualityMeasure::Accuracy:
      if (session.record.attempts.empty())
        return findImportedAccuracyDeg(session, session.getPresentation(viewing).onset_ms);
      return findLatestAccuracyDeg(session, [&](const CalibrationAttempt& attempt) {
        return attempt.is_accepted && !attempt.validation.empty() &&
               attempt.validation.back().interval.to_ms <= session.getPresentation(viewing).onset_ms;
      });
    case QualityMeasure::Precision:
      return viewing.rms_s2s_deg;
    case QualityMeasure::DataLoss:
      return viewing.data_loss;
    case QualityMeasure::Drift:
      return viewing.drift_deg;
    case QualityMeasure::Fixations:
      break;
  }
  return std::ssize(viewing.fixations) - std::ranges::count_if(viewing.fixations, &Fixation::startsBeforeOnset);
}

std::optional<double> getFinalAccuracyDeg(const Session& session) {
  return findLatestAccuracyDeg(session, [](const CalibrationAttempt& attempt) { return attempt.is_final_validation; });
}

}  // namespace gazewright::inline core
