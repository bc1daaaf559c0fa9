#include "app/controller/protocol.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <string>
#include <utility>

#include "core/storage/settings_codec.h"
#include "core/storage/settings_merge.h"
#include "core/storage/study_files.h"
#include "core/storage/study_write_lock.h"
#include "experiment/runner/preflight.h"

namespace gazewright::app {
namespace {

void reportConflict(const Path& path, std::string_view field_name, OnConflict on_conflict) {
  if (on_conflict == OnConflict::Reject)
    throw Error("{}: {} was changed elsewhere since it was read; nothing was saved", path.string(), field_name);
}

// A three-way merge. Returns false if `stored` and `edited` are different changes of `original`.
[[nodiscard]] bool mergeValue(auto& stored, const auto& original, const auto& edited) {
  if (edited == original || edited == stored) return true;
  return std::exchange(stored, edited) == original;
}

[[nodiscard]] bool mergeTrial(Trial& stored, const Trial& original, const Trial& edited) {
  const auto merge_members = [&](auto... members) {
    return (0 + ... + int{!mergeValue(stored.*members, original.*members, edited.*members)}) == 0;
  };
  return merge_members(&Trial::scene_a, &Trial::distractor, &Trial::scene_b, &Trial::change, &Trial::changed_object,
                       &Trial::practice, &Trial::variables);
}

std::vector<Trial> mergeTrials(const StudyLayout& study, std::vector<Trial> stored, const std::vector<Trial>& original,
                               const std::vector<Trial>& edited, OnConflict on_conflict) {
  if (stored == original) return edited;
  // Initially all original trials; those that `edited` retains are taken out.
  std::map<int, const Trial*> removed_trials;
  for (const Trial& trial : original) removed_trials[trial.number] = &trial;
  std::optional<int> next_number;
  for (const Trial& trial : edited) {
    const auto original_entry = removed_trials.extract(trial.number);
    if (!original_entry) {
      next_number = std::max(trial.number, next_number ? *next_number : findNextTrialNumber(study));
      stored.emplace_back(trial).number = (*next_number)++;
    } else if (trial != *original_entry.mapped()) {
      const auto stored_trial = std::ranges::find(stored, trial.number, &Trial::number);
      const bool is_removed = stored_trial == stored.end();
      if (is_removed || !mergeTrial(*stored_trial, *original_entry.mapped(), trial))
        reportConflict(study.getTrialsPath(), std::format("trial {}", trial.number), on_conflict);
      if (is_removed) stored.push_back(trial);
    }
  }
  std::erase_if(stored, [&](const Trial& trial) { return removed_trials.contains(trial.number); });
  return stored;
}

}  // namespace

ProtocolFiles readProtocolFiles(const StudyLayout& study) { return {readSettings(study), readTrials(study)}; }

bool saveProtocol(const StudyLayout& study, const ProtocolFiles& original, const ProtocolFiles& edited,
                  OnConflict on_conflict) {
  const StudyWriteLock lock(study, StudyWriteLock::Migration::Deferred);
  const ProtocolFiles stored = readProtocolFiles(study);
  const auto [settings, conflicting_keys] = mergeSettings(stored.settings, original.settings, edited.settings);
  for (const std::string& key : conflicting_keys) reportConflict(study.getSettingsPath(), key, on_conflict);
  const std::vector<Trial> trials = mergeTrials(study, stored.trials, original.trials, edited.trials, on_conflict);
  const bool has_new_settings = toToml(settings) != toToml(stored.settings);
  if (has_new_settings || trials != stored.trials) lock.migrate();
  if (has_new_settings) writeSettings(study, settings);
  if (trials != stored.trials) writeTrials(study, trials);
  return stored != original;
}

void saveRunSettings(const experiment::RunRequest& request, const StudySettings& original_settings,
                     const CameraSettings& camera, bool is_screen_confirmed) {
  const StudyLayout study{request.study};
  validateSubjectId(request.subject, "The subject's id");
  experiment::requireSessionState(study, request);
  if (!parseGazeSource(request.source).isLiveEyeTracker()) return;
  if (!is_screen_confirmed) {
    throw Error(
        "The screen geometry is not confirmed. Visual angles depend on the screen's size and distance: "
        "measure them and select the check box.");
  }
  if (request.screen) validateViewingDistance(request.screen->distance_mm, "The distance from the eye");
  StudySettings settings = original_settings;
  settings.camera = camera;
  settings.screen = request.screen;
  settings.devices = request.devices.applyTo(settings.devices, true);
  if (settings != original_settings) saveProtocol(study, {original_settings}, {settings});
}

}  // namespace gazewright::app
