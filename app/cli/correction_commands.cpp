// The `exclude` and `shift` commands. Both print the study's resulting exclusions and corrections.

#include <charconv>
#include <format>

#include "analysis/tables/tables.h"
#include "app/cli/analysis_arguments.h"
#include "app/cli/terminal.h"
#include "core/storage/study_edits.h"

namespace gazewright::app {
namespace {

class CorrectionCommand : public Command {
 public:
  void runCommand(TableSink& sink) final {
    const auto original = openStudy(study_directory_);
    const StudyEdit edit = makeEdit(*original);
    const auto study = std::make_shared<const Study>(edit(*original).study);
    const analysis::Analysis analysis(study, {.selection = {.include_simulated = true}});
    std::ranges::for_each(analysis.getSelection().warnings, printMessage);
    analysis::kExclusionTable.write(analysis, sink);
  }

 protected:
  [[nodiscard]] virtual StudyEdit makeEdit(const Study& study) const = 0;

  // Returns `command_arguments` with the arguments common to both commands added.
  std::vector<Argument> addCommonArguments(std::vector<Argument> command_arguments) {
    command_arguments.insert(command_arguments.begin(),
                             {{"STUDY", &study_directory_, "Study directory", Argument::Required},
                              {"--subject", &subject_, "Subject id"},
                              {"--sitting", &sitting_, "Only this sitting"},
                              {"--trials", &trials_, "Comma-separated trial numbers (default: all)"},
                              {"--repetition", &repetition_, "Only this repetition of the trials, from 1"}});
    command_arguments.push_back({"--reason", &reason_, "Reason, stored in the study and shown in the report"});
    command_arguments.push_back({"--undo", &undo_, "Revert the change"});
    return command_arguments;
  }

  [[nodiscard]] StudyEdit makeTrialEdit(const Study& study, TrialCorrection::Action action, Point shift_px = {}) const {
    if (subject_.empty()) throw UsageError("--subject is required");
    std::set<int> trial_numbers;
    for (const std::string& text : trials_) {
      int trial_number = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), trial_number);
      if (error != std::errc() || end != text.data() + text.size())
        throw UsageError(std::format("--trials: {} is not a trial number; expected an integer", text));
      trial_numbers.insert(trial_number);
    }
    TrialSet trials = findTrials(study, subject_, sitting_, trial_numbers, repetition_);
    return undo_ ? revertTrials(std::move(trials), action, repetition_)
                 : correctTrials(std::move(trials), {0, action, getReason(), shift_px, repetition_});
  }

  [[nodiscard]] bool hasTrialFilter() const { return !subject_.empty() || sitting_ || repetition_ || !trials_.empty(); }
  [[nodiscard]] bool isUndo() const { return undo_; }
  [[nodiscard]] const std::string& getReason() const {
    if (trimWhitespace(reason_).empty()) throw UsageError("--reason is required");
    return reason_;
  }

 private:
  Path study_directory_;
  std::string subject_;
  std::optional<int> sitting_;
  std::optional<int> repetition_;
  std::vector<std::string> trials_;
  std::string reason_;
  bool undo_ = false;
};

class ExcludeCommand final : public CorrectionCommand {
  std::vector<Argument> getArguments() override {
    return addCommonArguments(
        {{"--keep", &keep_, "Include the trials even if an exclusion rule matches them"},
         {"--rule", &rule_, "Instead of --subject: exclude every viewing whose value of this measure violates --limit",
          Argument::Optional, makeChoices(kQualityMeasures.names)},
         {"--limit", &limit_, "Maximum value that the rule allows; for fixations, the minimum"}});
  }

  [[nodiscard]] StudyEdit makeEdit(const Study& study) const override {
    if (rule_.empty() && limit_) throw UsageError("--limit requires --rule");
    if (rule_.empty())
      return makeTrialEdit(study, keep_ ? TrialCorrection::Action::Keep : TrialCorrection::Action::Exclude);
    if (hasTrialFilter() || keep_)
      throw UsageError("--rule cannot be combined with --subject, --sitting, --trials, --repetition or --keep");
    if (!limit_ && !isUndo()) throw UsageError("--rule requires --limit");
    const QualityMeasure measure = kQualityMeasures.parse(rule_, "--rule");
    if (isUndo()) return setExclusionRule(measure, std::nullopt);
    return setExclusionRule(measure, ExclusionRule{measure, *limit_, getReason()});
  }

  bool keep_ = false;
  std::string rule_;
  std::optional<double> limit_;
};

class ShiftCommand final : public CorrectionCommand {
  std::vector<Argument> getArguments() override {
    return addCommonArguments(
        {{"--dx", &shift_px_.x, "Rightward offset from the recorded fixation positions, in image pixels"},
         {"--dy", &shift_px_.y, "Downward offset, in image pixels"}});
  }

  [[nodiscard]] StudyEdit makeEdit(const Study& study) const override {
    if (shift_px_ == Point() && !isUndo()) throw UsageError("--dx or --dy is required");
    return makeTrialEdit(study, TrialCorrection::Action::Shift, shift_px_);
  }

  Point shift_px_;
};

}  // namespace

std::unique_ptr<Command> makeExcludeCommand() { return std::make_unique<ExcludeCommand>(); }
std::unique_ptr<Command> makeShiftCommand() { return std::make_unique<ShiftCommand>(); }

}  // namespace gazewright::app
