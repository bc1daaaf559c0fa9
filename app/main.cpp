#include <cstring>

#include "app/cli/commands.h"
#include "app/gui/application.h"
#include "app/parse_and_run.h"
#include "core/base/csv_writer.h"
#include "core/base/error.h"

namespace gazewright::app {
namespace {

CLI::Option* addOption(CLI::App& parser, const Argument& argument, const Argument::EnumTarget& target) {
  return parser.add_option_function(argument.name, target.assign_value, argument.help)
      ->default_str(target.default_name);
}

CLI::Option* addOption(CLI::App& parser, const Argument& argument, bool* target) {
  return parser.add_flag(argument.name, *target, argument.help);
}

template <typename Value>
CLI::Option* addOption(CLI::App& parser, const Argument& argument, Value* target) {
  CLI::Option* option = parser.add_option(argument.name, *target, argument.help);
  if (std::is_same_v<Value, std::vector<std::string>> || std::is_same_v<Value, std::set<int>>)
    option->delimiter(',')->allow_extra_args(false);
  if (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) option->capture_default_str();
  return option;
}

void registerArgument(CLI::App& parser, const Argument& argument) {
  CLI::Option* option =
      std::visit([&](const auto& target) { return addOption(parser, argument, target); }, argument.target);
  if (argument.presence == Argument::Required) option->required()->default_str("");
  if (!argument.allowed_values.empty()) option->transform(CLI::IsMember(argument.allowed_values, CLI::ignore_case));
}

void writeToStdout(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the table to standard output: {}", std::strerror(errno));
  }
}

int runProgram(int argc, char** argv) {
  CLI::App parser("Runs eye-tracking experiments and compares scanpaths.", "gazewright");
  parser.set_version_flag("--version", "Gazewright " GAZEWRIGHT_VERSION);
  parser.require_subcommand(0, 1);
  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> commands;
  for (const CommandEntry& entry : getAllCommands()) {
    auto& [subparser, command] =
        commands.emplace_back(parser.add_subcommand(entry.name, entry.summary), entry.make_command());
    for (const Argument& argument : command->getArguments()) registerArgument(*subparser, argument);
  }
  std::string study_directory;
  parser.add_option("STUDY", study_directory, "Opens the window, with this study if one is given")
      ->check([](const std::string& name) {
        return std::filesystem::exists(name) ? "" : "no such command or study: " + name;
      });
  return parseAndRun(parser, argc, argv, [&] {
    for (auto& [subparser, command] : commands) {
      if (!subparser->parsed()) continue;
      CsvWriter csv_writer(writeToStdout);
      command->runCommand(csv_writer);
      csv_writer.flush();
      return 0;
    }
    return runMainWindow(study_directory);
  });
}

}  // namespace
}  // namespace gazewright::app

// NOLINTNEXTLINE(bugprone-exception-escape): outside parseAndRun, only an invalid option declaration throws.
int main(int argc, char** argv) { return gazewright::app::runProgram(argc, argv); }
