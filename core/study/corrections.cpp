#include "core/study/corrections.h"

#include <algorithm>
#include <format>

namespace gazewright::inline core {
namespace {

void requireReason(const std::string& reason) {
  if (trimWhitespace(reason).empty()) {
    throw Error("reason is empty, but a reason is needed; it is stored in the study and shown in the report");
  }
}

bool violatesRule(const ExclusionRule& rule, double value) {
  return rule.measure == QualityMeasure::Fixations ? value < rule.limit : value > rule.limit;
}

Viewing correctViewing(const Session& session, const Viewing& parsed, std::span<const ExclusionRule> rules,
                       std::span<const TrialCorrection> corrections) {
  Viewing viewing = parsed;
  for (const ExclusionRule& rule : rules) {
    const auto value = measureQuality(session, parsed, rule.measure);
    if (!value) viewing.unevaluated_rules.push_back(rule.formatCondition());
    if (!viewing.exclusion && value && violatesRule(rule, *value))
      viewing.exclusion = Exclusion{Exclusion::Cause::Rule, rule.formatCondition() + ": " + rule.reason};
  }
  // An exclusion for any cause but data loss, such as practice, cannot be overridden.
  const bool is_overridable = !parsed.exclusion || parsed.exclusion->cause == Exclusion::Cause::DataLoss;
  const Trial& planned_trial = session.record.header.plan[parsed.trial_index];
  for (const TrialCorrection& correction : corrections) {
    const bool is_shift = correction.action == TrialCorrection::Action::Shift;
    // A correction of one repetition overrides that of all.
    const auto overrides_correction = [&](const TrialCorrection& other) {
      return other.repetition && !correction.repetition && other.appliesTo(planned_trial) &&
             (other.action == TrialCorrection::Action::Shift) == is_shift;
    };
    if (!correction.appliesTo(planned_trial) || std::ranges::any_of(corrections, overrides_correction) ||
        !(is_shift || is_overridable))
      continue;
    ViewingCorrection& effect = viewing.correction ? *viewing.correction : viewing.correction.emplace();
    if (is_shift) {
      effect.shift_px += correction.shift_px;
      effect.shift_reason = correction.reason;
      for (Fixation& fixation : viewing.fixations) fixation.position_px += correction.shift_px;
    } else if (correction.action == TrialCorrection::Action::Keep) {
      effect.keep_reason = correction.reason;
      viewing.exclusion.reset();
    } else {
      effect.keep_reason.clear();
      viewing.exclusion = Exclusion{Exclusion::Cause::Manual, correction.reason};
    }
  }
  return viewing;
}

}  // namespace

void TrialCorrection::validate() const {
  requireReason(reason);
  requireOption(repetition.value_or(1) >= 1, "repetition", repetition.value_or(1), "must be at least 1");
  requireOption(norm(shift_px) <= kMaxImageSidePx, "the shift in pixels", norm(shift_px),
                std::format("must be at most {}", kMaxImageSidePx));
}

void ExclusionRule::validate() const {
  requireReason(reason);
  requireOption(limit >= 0 && std::isfinite(limit), "the limit", limit, "must be finite and non-negative");
  requireOption(measure != QualityMeasure::DataLoss || limit <= 1, "the limit", limit,
                "must be from 0 to 1 for data_loss");
}

std::string ExclusionRule::formatCondition() const {
  return std::format("{} {} {:g}", kQualityMeasures[measure], measure == QualityMeasure::Fixations ? "below" : "above",
                     limit);
}

SharedVector<Viewing> correctViewings(const Session& session, std::span<const ExclusionRule> rules,
                                      std::span<const TrialCorrection> corrections) {
  if (rules.empty() && corrections.empty()) return session.parsed_viewings;
  const auto correct_viewing = [&](const Viewing& parsed) {
    return correctViewing(session, parsed, rules, corrections);
  };
  return session.parsed_viewings | std::views::transform(correct_viewing) | std::ranges::to<std::vector>();
}

}  // namespace gazewright::inline core
