#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/study/corrections.h"

namespace gazewright::inline core {

struct EditResult;

// Saves a change to the directory of a study, and returns the changed study. The argument is not modified. Invalid
// input throws Error when the edit is created or, if its validity depends on the study, before anything is written.
// An edit takes the StudyWriteLock, and retains what other processes have saved since the study was loaded. It throws
// Error if one of them has changed the AOI or rule that it changes or, for an inverse, the trial.
using StudyEdit = std::function<EditResult(const Study&)>;

struct EditResult {
  Study study;
  StudyEdit inverse;  // Undoes the edit when applied to `study`. Its own inverse redoes the edit.
};

// Returns an edit that applies upsertOrRemoveAoi to the AOIs of `image`.
[[nodiscard]] StudyEdit changeAoi(std::string image, std::string name, std::optional<Aoi> aoi);
// Returns an edit that copies `aois` to each of `images`, rescaled from `source_size_px`. It replaces AOIs of the same
// name.
[[nodiscard]] StudyEdit copyAois(std::vector<Aoi> aois, Size source_size_px, std::vector<std::string> images);
[[nodiscard]] StudyEdit setAoiMargin(double margin_deg);
// If `original_rules` are given, the edit changes only the measures in which `rules` differs from them.
[[nodiscard]] StudyEdit replaceExclusionRules(std::vector<ExclusionRule> rules,
                                              std::optional<std::vector<ExclusionRule>> original_rules = {});
// Returns an edit that replaces the rules for `measure` with `rule`, or removes them if it is nullopt.
[[nodiscard]] StudyEdit setExclusionRule(QualityMeasure measure, std::optional<ExclusionRule> rule);

// Trial numbers, keyed by session UUID.
using TrialSet = std::map<std::string, std::set<int>>;

// Returns an edit that applies `correction` to each of `trials`; `correction.trial_number` is ignored. A Shift replaces
// an existing Shift; an Exclude or Keep replaces an existing Exclude or Keep.
[[nodiscard]] StudyEdit correctTrials(TrialSet trials, TrialCorrection correction);
// Returns an edit that removes the corrections of `trials` that `action` would replace, or all if it is nullopt. With
// `repetition`, it retains those that are specific to other repetitions.
[[nodiscard]] StudyEdit revertTrials(TrialSet trials, std::optional<TrialCorrection::Action> action = {},
                                     std::optional<int> repetition = {});

// Returns the trials of `subject` with `trial_numbers` (all if empty) in `sitting` (all if nullopt). Throws Error if
// one does not exist, or was not presented in `repetition`.
[[nodiscard]] TrialSet findTrials(const Study& study, const std::string& subject, std::optional<int> sitting,
                                  const std::set<int>& trial_numbers, std::optional<int> repetition = {});

}  // namespace gazewright::inline core
