#include "core/study/study.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace gazewright::inline core {

const Viewing* Session::findViewing(std::size_t trial_index, const ScreenName& screen) const {
  for (const Viewing& viewing : std::ranges::equal_range(viewings, trial_index, {}, &Viewing::trial_index)) {
    if (getPresentation(viewing).screen == screen) return &viewing;
  }
  return nullptr;
}

std::vector<Variables> collectTrialVariables(const Study& study, const Session& session) {
  std::map<int, const Trial*> listed_trials;
  for (const Trial& trial : study.trials) listed_trials.emplace(trial.number, &trial);
  const SessionHeader& header = session.record.header;
  const bool is_custom = header.isNativeRecording() && header.settings.protocol.task == Task::Custom;
  const std::vector<ScreenSpec>& screens = header.settings.protocol.screens;
  // What a subject was shown and asked cannot be edited afterwards.
  std::vector<std::string> recorded_columns{std::string(kRepetitionColumn)};
  if (is_custom) {
    recorded_columns.append_range(listReferencedColumns(screens) | std::views::transform(toLowerCase));
    recorded_columns.append_range(std::array{std::string(kListColumn), std::string(kBlockColumn)});
  }
  const auto is_same_trial = [&](const Trial& a, const Trial& b) {
    return is_custom ? a.getImages(screens) == b.getImages(screens) : a.scene_a == b.scene_a;
  };
  std::vector<Variables> trial_variables;
  for (const auto& [planned_trial, trial] : std::views::zip(header.plan, session.record.trials)) {
    Variables& variables = trial_variables.emplace_back(planned_trial.variables);
    variables.setAll(trial.variables);
    const auto listed = listed_trials.find(trial.number);
    if (listed == listed_trials.end() || !is_same_trial(*listed->second, planned_trial)) continue;
    const bool has_recorded_columns = is_custom || header.settings.protocol.repetitions > 1;
    for (const auto& [name, value] : listed->second->variables) {
      if (!has_recorded_columns || !variables.contains(name) ||
          !std::ranges::contains(recorded_columns, toLowerCase(name)))
        variables[name] = value;
    }
  }
  return trial_variables;
}

std::vector<ScreenName> collectScreenNames(const Study& study) {
  std::vector<ScreenName> names;
  const auto add_names = [&](const std::vector<ScreenSpec>& screens) {
    for (const ScreenSpec& screen : screens) appendIfAbsent(names, screen.name);
  };
  // The protocol of a study that has only imports is a placeholder.
  if (!study.trials.empty() || study.sessions.empty()) add_names(study.settings.protocol.getScreens());
  for (const Session& session : study.sessions) add_names(session.record.header.getScreens());
  return names;
}

void unifyAoiSpellings(std::map<std::string, Stimulus>& stimuli) {
  auto aois = stimuli | std::views::values | std::views::transform(&Stimulus::aois) | std::views::join;
  for (const auto attribute : {&Aoi::object_class, &Aoi::colour, &Aoi::shape}) {
    std::map<std::string, std::string> folded_by_spelling;
    for (const Aoi& aoi : aois) folded_by_spelling.try_emplace(aoi.*attribute);
    // The last spelling in byte order wins. It prefers lower case, and is independent of the order of the AOIs.
    std::map<std::string, std::string> spelling_by_folded;
    for (auto& [spelling, folded] : folded_by_spelling) {
      folded = foldIdentifier(spelling);
      spelling_by_folded[folded] = trimWhitespace(spelling);
    }
    for (Aoi& aoi : aois) aoi.*attribute = spelling_by_folded.at(folded_by_spelling.at(aoi.*attribute));
  }
}

bool lacksChangedAoi(const Study& study, const Trial& trial, const ProtocolSettings& protocol) {
  return protocol.task == Task::ChangeDetection && protocol.locate_change && trial.change != Change::None &&
         !trial.scene_b.empty() &&
         !std::ranges::contains(study.stimuli.at(trial.scene_b).aois, trial.changed_object, &Aoi::name);
}

bool Study::hasHumanSessions() const {
  return std::ranges::any_of(sessions, [](const Session& session) { return !session.record.header.simulated; });
}

}  // namespace gazewright::inline core
