#include <ranges>

#include "app/cli/command.h"
#include "app/cli/device_arguments.h"
#include "app/cli/terminal.h"
#include "app/gui/application.h"
#include "experiment/runner/source_registry.h"

namespace gazewright::app {
namespace {

class RunCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    const auto syntaxes = experiment::getSourceEntries() | std::views::transform(&experiment::SourceEntry::syntax);
    std::vector<Argument> arguments{
        {"STUDY", &request_.study, "Study directory", Argument::Required},
        {"--subject", &request_.subject, "Subject id", Argument::Required},
        {"--source", &request_.source, "One of " + joinText(syntaxes, ", "), Argument::Required},
        {"--sitting", &request_.sitting, "Session number, for a subject with several sessions"},
        {"--headless", &request_.headless, "Show nothing; the session is marked as simulated"},
        {"--resume", &request_.resume, "Resume an interrupted session"},
        {"--effect", &effect_specs_,
         "Known effects on the virtual subject, each VARIABLE=LEVEL:MEASURE=SIZE or VARIABLE:MEASURE=SLOPE; "
         "MEASURE is one of " +
             joinText(experiment::kEffectMeasures.names, ", ")},
        {"--seed", &request_.seed, "Random seed for the trial order (default: derived from the subject id)"}};
    arguments.append_range(device_arguments_.getRunArguments());
    return arguments;
  }

  void runCommand(TableSink& sink) override {
    request_.effects = experiment::parseSimulatedEffects(joinText(effect_specs_, ","));
    request_.devices = device_arguments_.getOverrides();
    const experiment::RunResult result = request_.headless ? runHeadless() : runInWindow(request_);
    if (!result.is_finished) throw Error("{}", result.formatSummary());
    printMessage(result.formatSummary());
    sink.setHeader({"subject", "sitting", "trials_complete", "trials_planned", "fixation_error_deg", "file"});
    sink.addRow({request_.subject, request_.sitting, result.complete_trial_count, result.planned_trial_count,
                 result.fixation_error_deg, result.session_path.string()});
  }

 private:
  [[nodiscard]] experiment::RunResult runHeadless() const {
    const Progress progress = makeTerminalProgress("Running " + request_.subject);
    return experiment::Run(request_).executeHeadless([&](const experiment::RunStatus& status) {
      progress.reportFraction(static_cast<double>(status.started_trial_count) /
                              static_cast<double>(status.trial_count + 1));
    });
  }

  experiment::RunRequest request_;
  DeviceArguments device_arguments_;
  std::vector<std::string> effect_specs_;
};

}  // namespace

std::unique_ptr<Command> makeRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace gazewright::app
