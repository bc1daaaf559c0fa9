#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/study/trial_quality.h"

// The researcher's corrections and exclusions of recorded trials.
namespace gazewright::inline core {

// A manual correction of one trial of a session. It applies to all phases of the trial.
struct TrialCorrection {
  // `Keep` overrides the exclusion rules and max_data_loss.
  enum class Action { Exclude, Keep, Shift };

  int trial_number = 0;
  Action action = Action::Exclude;
  std::string reason;
  Point shift_px;                 // Added to the fixations, in image pixels.
  std::optional<int> repetition;  // Compared with `Trial::repetition`; nullopt for every repetition.

  void validate() const;
  [[nodiscard]] bool appliesTo(const Trial& planned_trial) const {
    return trial_number == planned_trial.number && (!repetition || *repetition == planned_trial.repetition);
  }
  friend bool operator==(const TrialCorrection&, const TrialCorrection&) = default;
};
inline constexpr EnumNames<TrialCorrection::Action, 3> kCorrectionActions{{"exclude", "keep", "shift"}};

// Excludes every viewing whose `measure` is below `limit` for QualityMeasure::Fixations, or above `limit` otherwise.
struct ExclusionRule {
  QualityMeasure measure = QualityMeasure::Accuracy;
  double limit = 0;
  std::string reason;

  void validate() const;
  // Returns text such as "accuracy_deg above 1.5".
  [[nodiscard]] std::string formatCondition() const;
  friend bool operator==(const ExclusionRule&, const ExclusionRule&) = default;
};

// Returns `session.parsed_viewings` after `rules` and then `corrections`.
[[nodiscard]] SharedVector<Viewing> correctViewings(const Session& session, std::span<const ExclusionRule> rules,
                                                    std::span<const TrialCorrection> corrections);

}  // namespace gazewright::inline core
