#include "core/storage/study_edits.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "core/geometry/region_transform.h"
#include "core/storage/correction_files.h"
#include "core/storage/gaze_correction.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_loader.h"
#include "core/storage/study_write_lock.h"
#include "core/storage/subjects.h"

namespace gazewright::inline core {
namespace {

constexpr auto kDeferredMigration = StudyWriteLock::Migration::Deferred;

// The contents of one file before and after an edit.
template <typename Entry>
struct ListChange {
  std::vector<Entry> original;
  std::vector<Entry> edited;
};

// A three-way merge. Returns `stored` with the entries of each key that `change` alters. Throws an Error that names
// `path` if `stored` has a third version of such a key.
template <typename Entry, typename IsEquivalent = std::equal_to<>>
std::vector<Entry> applyListChange(const ListChange<Entry>& change, std::vector<Entry> stored, const Path& path,
                                   auto get_key, IsEquivalent is_equivalent = {}) {
  if (std::ranges::equal(stored, change.original, is_equivalent)) return change.edited;
  struct Versions {
    std::vector<Entry> original;
    std::vector<Entry> edited;
    std::vector<Entry> stored;
  };
  std::map<std::remove_cvref_t<std::invoke_result_t<decltype(get_key), const Entry&>>, Versions> versions_by_key;
  for (const Entry& entry : change.original) versions_by_key[std::invoke(get_key, entry)].original.push_back(entry);
  for (const Entry& entry : change.edited) versions_by_key[std::invoke(get_key, entry)].edited.push_back(entry);
  for (const Entry& entry : stored) versions_by_key[std::invoke(get_key, entry)].stored.push_back(entry);
  for (const auto& [key, versions] : versions_by_key) {
    if (versions.edited == versions.original || versions.edited == versions.stored) continue;
    if (!std::ranges::equal(versions.stored, versions.original, is_equivalent))
      throw Error("{}: changed elsewhere since it was read; the edit was not applied", path.string());
    const auto index = std::ranges::find(stored, key, get_key) - stored.begin();
    std::erase_if(stored, [&](const Entry& entry) { return std::invoke(get_key, entry) == key; });
    stored.insert_range(stored.begin() + index, versions.edited);
  }
  return stored;
}

// A loaded study has unified spellings, which its files do not.
bool areAoisEquivalent(const Aoi& a, const Aoi& b) {
  const auto fold_spellings = [](Aoi aoi) {
    for (std::string* text : {&aoi.object_class, &aoi.colour, &aoi.shape}) *text = foldIdentifier(*text);
    return aoi;
  };
  return a == b || fold_spellings(a) == fold_spellings(b);
}

using AoiChangesByImage = std::map<std::string, ListChange<Aoi>>;

EditResult saveAois(Study study, const AoiChangesByImage& changes) {
  const StudyWriteLock lock(study.layout, kDeferredMigration);
  StagingDirectory staging(study.layout.root);
  AoiChangesByImage inverse_changes;
  for (const auto& [image, change] : changes) {
    Stimulus& loaded = study.stimuli.at(image);
    std::vector<std::string> reported_warnings;
    Stimulus stored = readStudyStimulus(loaded.path, reported_warnings);
    if (stored.is_missing) throw Error("{}: the image is missing, so its AOIs cannot be edited", loaded.path.string());
    loaded.aois = applyListChange(change, stored.aois, getAoiFilePath(loaded.path), &Aoi::name, areAoisEquivalent);
    inverse_changes[image] = {loaded.aois, std::exchange(stored.aois, loaded.aois)};
    stored.path = StudyLayout{staging.getPath()}.getStimuliDirectory() / loaded.getName();
    writeAoiFile(stored);
  }
  lock.migrate();
  staging.commit();
  unifyAoiSpellings(study.stimuli);
  return {std::move(study), std::bind_back(saveAois, std::move(inverse_changes))};
}

EditResult saveRules(const Study& study, const ListChange<ExclusionRule>& change) {
  const StudyWriteLock lock(study.layout, kDeferredMigration);
  std::vector<ExclusionRule> stored = readExclusionRules(study.layout);
  const auto merged = applyListChange(change, stored, getRulesPath(study.layout), &ExclusionRule::measure);
  if (merged != stored) {
    lock.migrate();
    writeExclusionRules(study.layout, merged);
  }
  // The saved state is read back, because saving rounds numbers.
  return {reloadCorrections(study),
          std::bind_back(saveRules, ListChange{readExclusionRules(study.layout), std::move(stored)})};
}

using CorrectionChangesBySession = std::map<std::string, ListChange<TrialCorrection>>;

EditResult saveCorrections(const Study& study, const CorrectionChangesBySession& changes) {
  const StudyWriteLock lock(study.layout, kDeferredMigration);
  const Withdrawals withdrawals = readWithdrawals(study.layout);
  StagingDirectory staging(study.layout.root);
  const StudyLayout staged{staging.getPath()};
  CorrectionChangesBySession inverse_changes;
  for (const auto& [uuid, change] : changes) {
    withdrawals.requireSessionRetained(study.layout, uuid);
    const Path path = getCorrectionPath(study.layout, uuid, ".csv");
    std::vector<TrialCorrection> stored = readTrialCorrections(study.layout, uuid);
    std::vector<TrialCorrection> merged = applyListChange(change, stored, path, getCorrectionKey);
    std::ranges::stable_sort(merged, {}, &TrialCorrection::trial_number);
    if (merged.empty()) staging.scheduleRemoval(path);
    writeTrialCorrections(staged, uuid, merged);
    inverse_changes[uuid] = {readTrialCorrections(staged, uuid), std::move(stored)};
  }
  lock.migrate();
  staging.commit();
  return {reloadCorrections(study), std::bind_back(saveCorrections, std::move(inverse_changes))};
}

EditResult editTrialCorrections(const Study& study, const TrialSet& trials,
                                std::optional<TrialCorrection::Action> replaced_action, std::optional<int> repetition,
                                const std::optional<TrialCorrection>& added_correction) {
  using enum TrialCorrection::Action;
  const StudyWriteLock lock(study.layout, kDeferredMigration);
  CorrectionChangesBySession changes;
  for (const auto& [uuid, trial_numbers] : trials) {
    auto& [original, edited] = changes[uuid];
    edited = original = readTrialCorrections(study.layout, uuid);
    std::erase_if(edited, [&](const TrialCorrection& existing) {
      const bool is_in_scope =
          !repetition || existing.repetition == repetition || (!existing.repetition && !added_correction);
      return trial_numbers.contains(existing.trial_number) && is_in_scope &&
             (!replaced_action || (existing.action == Shift) == (replaced_action == Shift));
    });
    if (!added_correction) continue;
    for (const int trial_number : trial_numbers) edited.emplace_back(*added_correction).trial_number = trial_number;
  }
  return saveCorrections(study, changes);
}

// Returns the id that the headers of `study` have for `subject`, which may be another spelling or a unique id.
std::string findSubjectLabel(const Study& study, const std::string& subject) {
  const auto get_label = [](const Session& session) -> const std::string& { return session.record.header.subject; };
  if (std::ranges::contains(study.sessions, subject, get_label)) return subject;
  const SubjectIndex index(study.layout);
  const Subject* match = index.findById(subject);
  return match ? match->label : subject;
}

}  // namespace

StudyEdit changeAoi(std::string image, std::string name, std::optional<Aoi> aoi) {
  return [image = std::move(image), name = std::move(name), aoi = std::move(aoi)](const Study& study) {
    ListChange change{study.stimuli.at(image).aois, study.stimuli.at(image).aois};
    upsertOrRemoveAoi(change.edited, name, aoi);
    validateAois(change.edited);
    return saveAois(study, {{image, std::move(change)}});
  };
}

StudyEdit copyAois(std::vector<Aoi> aois, Size source_size_px, std::vector<std::string> images) {
  return [aois = std::move(aois), source_size_px, images = std::move(images)](const Study& study) {
    AoiChangesByImage changes;
    for (const std::string& image : images) {
      const Stimulus& stimulus = study.stimuli.at(image);
      ListChange<Aoi>& change = changes[image] = {stimulus.aois, stimulus.aois};
      for (Aoi aoi : aois) {
        aoi.region = rescaleRegion(aoi.region, toBox(source_size_px), toBox(stimulus.size_px));
        upsertOrRemoveAoi(change.edited, aoi.name, aoi);
      }
      validateAois(change.edited);
    }
    return saveAois(study, changes);
  };
}

StudyEdit setAoiMargin(double margin_deg) {
  AnalysisSettings{.aoi_margin_deg = margin_deg}.validate();
  return [margin_deg](Study study) {
    const StudyWriteLock lock(study.layout, kDeferredMigration);
    StudySettings settings = readSettings(study.layout);
    const double previous_margin_deg = std::exchange(settings.analysis.aoi_margin_deg, margin_deg);
    lock.migrate();
    writeSettings(study.layout, settings);
    study.settings.analysis.aoi_margin_deg = margin_deg;
    return EditResult{std::move(study), setAoiMargin(previous_margin_deg)};
  };
}

StudyEdit replaceExclusionRules(std::vector<ExclusionRule> rules,
                                std::optional<std::vector<ExclusionRule>> original_rules) {
  for (const ExclusionRule& rule : rules) rule.validate();
  return [rules = std::move(rules), original_rules = std::move(original_rules)](const Study& study) {
    const StudyWriteLock lock(study.layout, kDeferredMigration);
    return saveRules(study, {original_rules ? *original_rules : readExclusionRules(study.layout), rules});
  };
}

StudyEdit setExclusionRule(QualityMeasure measure, std::optional<ExclusionRule> rule) {
  if (rule) rule->validate();
  return [measure, rule = std::move(rule)](const Study& study) {
    const StudyWriteLock lock(study.layout, kDeferredMigration);
    ListChange<ExclusionRule> change;
    change.edited = change.original = readExclusionRules(study.layout);
    std::erase_if(change.edited, [&](const ExclusionRule& existing) { return existing.measure == measure; });
    if (rule) change.edited.push_back(*rule);
    return saveRules(study, change);
  };
}

StudyEdit correctTrials(TrialSet trials, TrialCorrection correction) {
  correction.validate();
  const TrialCorrection::Action action = correction.action;
  const std::optional<int> repetition = correction.repetition;
  return std::bind_back(editTrialCorrections, std::move(trials), action, repetition, std::move(correction));
}

StudyEdit revertTrials(TrialSet trials, std::optional<TrialCorrection::Action> action, std::optional<int> repetition) {
  return std::bind_back(editTrialCorrections, std::move(trials), action, repetition, std::nullopt);
}

TrialSet findTrials(const Study& study, const std::string& subject, std::optional<int> sitting,
                    const std::set<int>& trial_numbers, std::optional<int> repetition) {
  const std::string label = findSubjectLabel(study, subject);
  TrialSet matches;
  std::set<int> missing_numbers = trial_numbers;
  for (const Session& session : study.sessions) {
    const SessionHeader& header = session.record.header;
    if (header.subject != label || sitting.value_or(header.sitting) != header.sitting) continue;
    for (const Trial& trial : header.plan | std::views::take(session.record.trials.size())) {
      if (repetition.value_or(trial.repetition) != trial.repetition) continue;
      if (trial_numbers.empty() || trial_numbers.contains(trial.number)) matches[header.uuid].insert(trial.number);
      missing_numbers.erase(trial.number);
    }
  }
  if (matches.empty() || !missing_numbers.empty()) {
    throw Error("{}: there is no trial{} of subject {}{}{}", study.layout.root.string(),
                missing_numbers.empty() ? "" : std::format(" {}", *missing_numbers.begin()), subject,
                sitting ? std::format(" in sitting {}", *sitting) : "",
                repetition ? std::format(" in repetition {}", *repetition) : "");
  }
  return matches;
}

}  // namespace gazewright::inline core
