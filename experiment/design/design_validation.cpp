#include "experiment/design/design_validation.h"

#include <algorithm>
#include <concepts>
#include <format>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/storage/study_files.h"
#include "core/study/resolved_screen.h"
#include "core/study/screen_fields.h"
#include "experiment/design/list_assignment.h"
#include "experiment/design/trial_order.h"

namespace gazewright::experiment {
namespace {

std::string getFirstColumn(std::string_view value) {
  const std::vector<std::string> columns = listReferencedColumns(value);
  return columns.empty() ? "" : columns.front();
}

class DesignValidator {
 public:
  DesignValidator(const ProtocolSettings& protocol, std::span<const Trial> trials, StimulusLookup find_stimulus,
                  std::size_t max_count)
      : protocol_(&protocol),
        screens_(protocol.getScreens()),
        trials_(trials),
        find_stimulus_(std::move(find_stimulus)),
        max_count_(max_count) {}

  void validateSettings() {
    try {
      protocol_->validate();
    } catch (const Error& error) {
      addProblem({.message = error.what()});
    }
    if (screens_.empty()) addProblem({.key = "task", .message = "a custom task requires at least one screen"});
    const std::string& analysed = protocol_->analysed_screen;
    if (!analysed.empty() && !std::ranges::contains(screens_, ScreenName(analysed), &ScreenSpec::name)) {
      addProblem({.key = "analysed_screen",
                  .message = std::format("analysed_screen is \"{}\", expected the name of a screen", analysed)});
    }
  }

  void validateTrials() {
    if (trials_.empty()) addProblem({.message = "there are no trials to run"});
    std::vector<std::size_t> valid_indices;
    for (std::size_t index = 0; index < screens_.size(); ++index) {
      if (auto problem = findScreenProblem(screens_, index)) {
        addProblem(std::move(*problem));
      } else if (validateColumns(screens_[index])) {
        valid_indices.push_back(index);
      }
    }
    for (const Trial& trial : trials_) {
      if (problems_.size() >= max_count_) return;
      if (protocol_->task != Task::Custom && !validatePresetTrial(trial)) continue;
      std::size_t hidden_count = 0;
      for (const std::size_t index : valid_indices) hidden_count += validateScreen(index, trial) ? 0 : 1;
      if (hidden_count > 0 && hidden_count == screens_.size())
        addProblem({.key = "show_if", .trial_number = trial.number, .message = "show_if hides every screen"});
    }
  }

  // A built-in column has a default, so without this check a missing one would make every trial a catch trial.
  void validateAnswerColumns() {
    for (const ScreenSpec& screen : screens_) {
      const std::string column = toLowerCase(getFirstColumn(screen.correct));
      if (trials_.empty() || (column != "change" && column != "changed_object")) continue;
      const auto default_cell = Trial().findCell(column);
      if (std::ranges::any_of(trials_, [&](const Trial& trial) { return trial.findCell(column) != default_cell; }))
        continue;
      addProblem({screen.name, "correct", trials_.front().number, column,
                  "correct refers to a column that is missing or has no value, so every trial would be a catch trial"});
    }
  }

  void validateOrder() {
    std::set<std::string> used_names;
    for (const Trial& trial : trials_) used_names.insert(protocol_->getBlockName(trial));
    std::set<std::string> listed_names;
    for (const BlockSpec& block : protocol_->blocks) {
      const char* cause = !listed_names.insert(block.name).second                  ? "is listed twice"
                          : block.name.empty() || !used_names.contains(block.name) ? "has no trials"
                                                                                   : nullptr;
      if (!cause) continue;
      addProblem({.key = "blocks",
                  .column = std::string(kBlockColumn),
                  .message = std::format("the block \"{}\" of [[blocks]] {}", block.name, cause)});
    }
    std::vector<std::string> lists = collectListNames(*protocol_, trials_);
    if (lists.empty()) lists.emplace_back();
    for (const std::string& list : lists) {
      try {
        validateTrialOrder(trials_, *protocol_, list);
      } catch (const DesignError& error) {
        return addProblem(error.getProblem());
      }
    }
  }

  [[nodiscard]] std::vector<DesignProblem> takeProblems() && { return std::move(problems_); }

 private:
  void addProblem(DesignProblem problem) {
    if (problems_.size() < max_count_) problems_.push_back(std::move(problem));
  }

  // Reports a missing column once instead of for every trial.
  bool validateColumns(const ScreenSpec& screen) {
    bool is_valid = true;
    const auto validate_key = [&](std::string_view key, const SpecValue& value) {
      for (const std::string& column : listReferencedColumns(value)) {
        const auto has_column = [&](const Trial& trial) { return trial.findCell(column).has_value(); };
        if (trials_.empty() || std::ranges::any_of(trials_, has_column)) continue;
        addProblem({screen.name, std::string(key), trials_.front().number, column,
                    std::format("{} refers to a column that trials.csv does not have", key)});
        is_valid = false;
      }
    };
    forEachField(screen, [&]<typename Member>(std::string_view key, const Member& member, FieldType /*type*/) {
      if constexpr (std::same_as<Member, SpecValue>) {
        validate_key(key, member);
      } else if constexpr (std::same_as<Member, std::vector<SpecValue>>) {
        for (const SpecValue& value : member) validate_key(key, value);
      } else if (member) {
        forEachField(*member, [&](std::string_view inner_key, const SpecValue& value, FieldType /*inner_type*/) {
          validate_key(std::format("{}.{}", key, inner_key), value);
        });
      }
    });
    return is_valid;
  }

  // Returns false if `trial` lacks an image that its task requires.
  bool validatePresetTrial(const Trial& trial) {
    const auto add_problem = [&](const char* column, std::string message) {
      addProblem({.trial_number = trial.number, .column = column, .message = std::move(message)});
    };
    if (trial.scene_a.empty()) {
      add_problem("scene_a", "scene_a is empty");
      return false;
    }
    if (protocol_->task != Task::ChangeDetection) return true;
    if (trial.distractor.empty() || trial.scene_b.empty()) {
      add_problem(trial.scene_b.empty() ? "scene_b" : "distractor",
                  "change detection needs a distractor and a scene_b; for single images, set the task to free-viewing");
      return false;
    }
    const Stimulus* scene_a = findImage(trial.scene_a);
    const Stimulus* scene_b = findImage(trial.scene_b);
    if (!scene_a || !scene_b) return true;
    if (scene_a->size_px != scene_b->size_px) add_problem("scene_b", formatSizeMismatch(*scene_a, *scene_b));
    if (protocol_->locate_change && trial.change != Change::None &&
        !std::ranges::contains(scene_b->aois, trial.changed_object, &Aoi::name)) {
      add_problem("changed_object",
                  std::format("{} has no AOI named \"{}\", so a click cannot be scored; add it, or set "
                              "locate_change to false",
                              trial.scene_b, trial.changed_object));
    }
    return true;
  }

  // Returns false if `show_if` hides the screen.
  bool validateScreen(std::size_t screen_index, const Trial& trial) {
    try {
      const ResolvedScreen screen = resolveScreen(screens_, screen_index, trial);
      if (screen.is_shown && find_stimulus_) validateStimuli(screens_[screen_index], screen, trial);
      return screen.is_shown;
    } catch (const DesignError& error) {
      addProblem(error.getProblem());
      return true;
    }
  }

  void validateStimuli(const ScreenSpec& spec, const ResolvedScreen& screen, const Trial& trial) {
    // A problem of literal values is the same in every trial, so it is reported for the first only.
    const auto add_problem = [&](const char* key, std::string_view value, std::string message) {
      const bool is_repeated = std::ranges::any_of(problems_, [&](const DesignProblem& other) {
        return other.screen == spec.name && other.column.empty() && other.message == message;
      });
      if (!is_repeated) addProblem({spec.name, key, trial.number, getFirstColumn(value), std::move(message)});
    };
    std::vector<const Stimulus*> stimuli;
    bool has_all_images = true;
    const auto validate_image = [&](const char* key, std::string_view value, const std::string& name) {
      if (name.empty()) return;
      const Stimulus* stimulus = findImage(name);
      has_all_images = has_all_images && stimulus;
      if (!stimulus)
        return add_problem(key, value, std::format("the image {} is missing from stimuli/ or unreadable", name));
      stimuli.push_back(stimulus);
      if (stimulus->size_px != stimuli.front()->size_px)
        add_problem(key, value, formatSizeMismatch(*stimuli.front(), *stimulus));
    };
    validate_image("image", spec.image, screen.image);
    for (const auto& [value, element] : std::views::zip(spec.images, screen.sequence))
      validate_image("images", value, element.image);
    if (screen.saccade_change)
      validate_image("saccade_change.image", spec.saccade_change->image, screen.saccade_change->image);
    if (screen.aperture && spec.moving_window)
      validate_image("moving_window.image", spec.moving_window->image, screen.aperture->image);
    if (screen.aperture && spec.moving_mask)
      validate_image("moving_mask.image", spec.moving_mask->image, screen.aperture->image);
    if (!has_all_images) return;

    const auto validate_aoi = [&](const char* key, std::string_view value, const std::string& name) {
      const auto has_aoi = [&](const Stimulus* stimulus) {
        return std::ranges::contains(stimulus->aois, name, &Aoi::name);
      };
      if (name.empty() || std::ranges::any_of(stimuli, has_aoi)) return;
      add_problem(key, value,
                  stimuli.empty() ? std::format("{} is \"{}\", but the screen has no image", key, name)
                                  : std::format("{} is \"{}\", but {} has no AOI of that name", key, name,
                                                joinText(screen.listImages(), " or ")));
    };
    if (screen.response == ScreenResponse::Click && screen.correct != kNoResponse)
      validate_aoi("correct", spec.correct, screen.correct);
    if (screen.until_gaze) validate_aoi("until_gaze.aoi", spec.until_gaze->aoi, screen.until_gaze->aoi);
    if (!spec.target.empty()) validate_aoi("target", spec.target, screen.target_aoi);
  }

  [[nodiscard]] const Stimulus* findImage(const std::string& name) const {
    const Stimulus* stimulus = find_stimulus_ ? find_stimulus_(name) : nullptr;
    return stimulus && !stimulus->is_missing ? stimulus : nullptr;
  }

  [[nodiscard]] static std::string formatSizeMismatch(const Stimulus& a, const Stimulus& b) {
    return std::format("{} ({} x {} px) and {} ({} x {} px) differ in size", a.getName(), a.size_px.width,
                       a.size_px.height, b.getName(), b.size_px.width, b.size_px.height);
  }

  const ProtocolSettings* protocol_;
  std::vector<ScreenSpec> screens_;
  std::span<const Trial> trials_;
  StimulusLookup find_stimulus_;
  std::size_t max_count_;
  std::vector<DesignProblem> problems_;
};

constexpr std::size_t kMaxReportedProblemCount = 10;

StimulusLookup makeStimulusLookup(const Study& study) {
  return [&study](const std::string& name) {
    const auto found = study.stimuli.find(name);
    return found == study.stimuli.end() ? nullptr : &found->second;
  };
}

void throwIfProblems(const StudyLayout& study, std::span<const DesignProblem> problems) {
  if (problems.empty()) return;
  const auto format_problem = [&](const DesignProblem& problem) {
    const bool is_in_cell = problem.trial_number ? !problem.column.empty() : problem.key.empty();
    return std::format("{}{} {}", is_in_cell ? study.getTrialsPath().string() : formatSettingLocation(study, problem),
                       problem.screen || problem.trial_number || !problem.column.empty() ? "," : ":",
                       problem.formatMessage());
  };
  throw Error(
      "{}{}",
      joinText(problems | std::views::take(kMaxReportedProblemCount) | std::views::transform(format_problem), "\n"),
      problems.size() > kMaxReportedProblemCount ? "\nThe design has further problems." : "");
}

}  // namespace

std::vector<DesignProblem> findDesignProblems(const ProtocolSettings& protocol, std::span<const Trial> trials,
                                              const StimulusLookup& find_stimulus, std::size_t max_count) {
  DesignValidator validator(protocol, trials, find_stimulus, max_count);
  validator.validateSettings();
  validator.validateOrder();
  validator.validateAnswerColumns();
  validator.validateTrials();
  return std::move(validator).takeProblems();
}

void requireValidDesign(const Study& study, std::span<const Trial> trials, const ProtocolSettings& protocol) {
  throwIfProblems(study.layout,
                  findDesignProblems(protocol, trials, makeStimulusLookup(study), kMaxReportedProblemCount + 1));
}

void requireValidTrials(const Study& study, std::span<const Trial> planned_trials, const ProtocolSettings& protocol) {
  DesignValidator validator(protocol, planned_trials, makeStimulusLookup(study), kMaxReportedProblemCount + 1);
  validator.validateTrials();
  throwIfProblems(study.layout, std::move(validator).takeProblems());
}

}  // namespace gazewright::experiment
