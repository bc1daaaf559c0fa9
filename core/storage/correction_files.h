#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/study/corrections.h"

// The CSV files in corrections/. Session files never contain corrections.
namespace gazewright::inline core {

// A correction replaces one with the same key: a trial or repetition has at most one Shift, and one Exclude or Keep.
[[nodiscard]] inline std::tuple<int, std::optional<int>, bool> getCorrectionKey(const TrialCorrection& correction) {
  return {correction.trial_number, correction.repetition, correction.action == TrialCorrection::Action::Shift};
}

// There is one file per session. Writing an empty list removes the file.
[[nodiscard]] std::vector<TrialCorrection> readTrialCorrections(const StudyLayout& study,
                                                                const std::string& session_uuid);
void writeTrialCorrections(const StudyLayout& study, const std::string& session_uuid,
                           const std::vector<TrialCorrection>& corrections);

[[nodiscard]] Path getRulesPath(const StudyLayout& study);
[[nodiscard]] std::vector<ExclusionRule> readExclusionRules(const StudyLayout& study);
void writeExclusionRules(const StudyLayout& study, const std::vector<ExclusionRule>& rules);

}  // namespace gazewright::inline core
