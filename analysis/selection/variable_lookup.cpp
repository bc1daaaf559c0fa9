#include "analysis/selection/variable_lookup.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/base/text.h"
#include "core/io/readers/table_columns.h"
#include "core/study/responses.h"

namespace gazewright::analysis {
namespace {

using VariableSource = Variable::Source;

constexpr auto kBuiltinVariables =
    std::to_array<std::pair<std::string_view, VariableSource>>({{"subject", VariableSource::Subject},
                                                                {"sitting", VariableSource::Sitting},
                                                                {"trial", VariableSource::Trial},
                                                                {"image", VariableSource::Image},
                                                                {"image_class", VariableSource::ImageClass},
                                                                {"change", VariableSource::Change},
                                                                {"outcome", VariableSource::Outcome},
                                                                {"correct", VariableSource::Correct},
                                                                {"response", VariableSource::Response},
                                                                {"detection", VariableSource::Detection},
                                                                {"rating", VariableSource::Rating}});

// Returns an empty string for a marker of a missing value, such as EyeLink's "." or R's "NA", which is no condition.
std::string clearMissingMarker(std::string_view value) { return isMissingCell(value) ? "" : std::string(value); }

std::string formatResponseValue(const Response& response, VariableSource source) {
  const ScreenScore& score = response.score;
  if (source == VariableSource::Outcome && response.outcome) return std::string(kOutcomes[*response.outcome]);
  if (source == VariableSource::Correct && score.is_correct) return *score.is_correct ? "1" : "0";
  if (source == VariableSource::Response && score.response) return score.response->value;
  if (source == VariableSource::Detection && score.detection) return std::string(kDetections[*score.detection]);
  if (source == VariableSource::Rating && response.rating) return std::to_string(*response.rating);
  return "";
}

// Returns whether a screen takes its correct answer from a column that is itself named `correct`.
bool hasAnswerColumnNamedCorrect(const ProtocolSettings& protocol) {
  return std::ranges::any_of(protocol.getScreens(), [](const ScreenSpec& screen) {
    return std::ranges::contains(listReferencedColumns(toLowerCase(screen.correct)), "correct");
  });
}

}  // namespace

VariableLookup::VariableLookup(const Study& study) : study_(&study) {
  std::vector<std::string> trial_names;
  for (const Trial& trial : study.trials) appendVariableNames(trial_names, trial.variables);
  for (const Session& session : study.sessions) {
    for (const Variables& variables : trial_variables_[&session] = collectTrialVariables(study, session)) {
      if (!std::ranges::equal(std::views::keys(variables), trial_names)) appendVariableNames(trial_names, variables);
    }
  }
  // A user's variable hides a built-in one, except those that identify the units of a test. The correct answer
  // must not hide the score either, or `correct=1` would select the trials whose correct key is 1.
  std::set<std::string> reserved_names{"subject", "image"};
  if (hasAnswerColumnNamedCorrect(study.settings.protocol)) reserved_names.insert("correct");
  std::set<std::string> taken_names = reserved_names;
  const auto add_variable = [&](const std::string& column_name, VariableSource source, std::string_view prefix) {
    std::string name = column_name;
    while (!taken_names.insert(toLowerCase(name)).second) name.insert(0, prefix);
    variables_.push_back({name, source, column_name});
  };
  for (const std::string& name : trial_names) add_variable(name, VariableSource::TrialColumn, "trial_");
  for (const std::string& name : study.subjects.getVariableNames())
    add_variable(name, VariableSource::SubjectColumn, "subject_");
  for (const auto& [name, source] : kBuiltinVariables) {
    if (reserved_names.contains(std::string(name)) || !taken_names.contains(std::string(name)))
      variables_.push_back({std::string(name), source, std::string(name)});
  }
}

const Variable* VariableLookup::findVariable(std::string_view name) const {
  auto found = std::ranges::find(variables_, name, &Variable::name);
  if (found != variables_.end()) return &*found;
  const std::string folded_name = foldIdentifier(name);
  found = std::ranges::find(variables_, folded_name,
                            [](const Variable& variable) { return foldIdentifier(variable.name); });
  if (found != variables_.end()) return &*found;
  // The name that a table gives to a variable whose own name is one of its columns.
  found = std::ranges::find_if(variables_, [&](const Variable& variable) {
    const char* prefix = variable.source == VariableSource::TrialColumn ? "trial_" : "subject_";
    return variable.isUserDefined() && foldIdentifier(prefix + variable.column_name) == folded_name;
  });
  return found == variables_.end() ? nullptr : &*found;
}

const Variable& VariableLookup::requireVariable(std::string_view name) const {
  if (const Variable* variable = findVariable(name)) return *variable;
  throw Error("{}: there is no variable {}; the variables are {}", study_->layout.root.string(), name,
              formatNameList(variables_ | std::views::transform(&Variable::name) | std::ranges::to<std::vector>()));
}

std::string VariableLookup::getValue(const Variable& variable, const Session& session,
                                     std::optional<std::size_t> trial_index, const std::string& image) const {
  const SessionHeader& header = session.record.header;
  switch (variable.source) {
    case VariableSource::SubjectColumn:
      return clearMissingMarker(study_->subjects.getVariables(header.subject).getValue(variable.column_name));
    case VariableSource::Subject:
      return header.subject;
    case VariableSource::Sitting:
      return std::to_string(header.sitting);
    case VariableSource::Image:
      return image;
    case VariableSource::ImageClass: {
      const auto stimulus = study_->stimuli.find(image);
      return stimulus == study_->stimuli.end() ? "" : stimulus->second.image_class;
    }
    default:
      return trial_index ? getTrialValue(variable, session, *trial_index) : "";
  }
}

std::string VariableLookup::getTrialValue(const Variable& variable, const Session& session,
                                          std::size_t trial_index) const {
  const Trial& planned_trial = session.record.header.plan[trial_index];
  switch (variable.source) {
    case VariableSource::TrialColumn:
      return clearMissingMarker(trial_variables_.at(&session)[trial_index].getValue(variable.column_name));
    case VariableSource::Trial:
      return std::to_string(session.record.trials[trial_index].number);
    case VariableSource::Change: {
      // A custom design may have the column `change` without `scene_b`.
      const SessionHeader& header = session.record.header;
      const auto has_change = [](const Trial& trial) { return trial.change != Change::None; };
      const bool is_defined = !planned_trial.scene_b.empty() || (header.settings.protocol.task == Task::Custom &&
                                                                 std::ranges::any_of(header.plan, has_change));
      return is_defined ? std::string(kChanges[planned_trial.change]) : "";
    }
    default:
      if (!session.record.header.isNativeRecording()) return "";
      return formatResponseValue(scoreResponse(*study_, session, trial_index), variable.source);
  }
}

std::vector<std::string> VariableLookup::listValues(const Variable& variable) const {
  const bool depends_on_image =
      variable.source == VariableSource::Image || variable.source == VariableSource::ImageClass;
  std::set<std::string> values;
  for (const Session& session : study_->sessions) {
    if (depends_on_image) {
      for (const Viewing& viewing : session.viewings) values.insert(getValue(variable, session, viewing));
      continue;
    }
    for (std::size_t index = 0; index < session.record.trials.size(); ++index)
      values.insert(getValue(variable, session, index, ""));
  }
  values.erase("");
  std::vector sorted(std::from_range, values);
  std::ranges::sort(sorted, isValueLess);
  return sorted;
}

bool isValueLess(const std::string& a, const std::string& b) {
  const auto to_sort_key = [](const std::string& text) {
    const auto number = parseNumber(text);
    return number && std::isfinite(*number) ? *number : HUGE_VAL;
  };
  const double a_key = to_sort_key(a);
  const double b_key = to_sort_key(b);
  if (a_key != b_key) return a_key < b_key;
  return isNaturalLess(a, b) || (!isNaturalLess(b, a) && a < b);
}

std::string formatNameList(std::span<const std::string> names) {
  constexpr std::size_t kMaxNameCount = 30;
  if (names.empty()) return "none";
  if (names.size() <= kMaxNameCount) return joinText(names, ", ");
  return std::format("{} and {} more", joinText(names.first(kMaxNameCount), ", "), names.size() - kMaxNameCount);
}

}  // namespace gazewright::analysis
