#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "app/usage_error.h"
#include "core/base/enum_names.h"
#include "core/base/files.h"
#include "core/base/table.h"

namespace gazewright::app {

// One option or positional argument. Commands declare these instead of using CLI11, which is slow to compile and so is
// confined to one file.
struct Argument {
  enum Presence { Optional, Required };
  struct EnumTarget {
    std::string default_name;
    std::function<void(const std::string& name)> assign_value;
  };

  std::string name;  // "--count" for an option, "STUDY" for a positional argument.
  std::variant<bool*, int*, double*, std::uint64_t*, std::string*, Path*, std::vector<Path>*, std::vector<std::string>*,
               std::set<int>*, std::optional<int>*, std::optional<double>*, std::optional<std::uint64_t>*, EnumTarget>
      target;  // Its initial value is the default. Lists of strings or integers may be comma-separated.
  std::string help;
  Presence presence = Optional;
  std::vector<std::string> allowed_values;  // Empty accepts any value.
};

// A subcommand. To add one, add a file to this directory and an entry to commands.cpp.
class Command {
 public:
  virtual ~Command() = default;
  [[nodiscard]] virtual std::vector<Argument> getArguments() = 0;
  // `sink` writes a table to stdout. Throws on invalid input or failure.
  virtual void runCommand(TableSink& sink) = 0;
};

[[nodiscard]] inline std::vector<std::string> makeChoices(std::span<const std::string_view> names) {
  return {names.begin(), names.end()};
}

// Returns an option that sets `target` to the value with one of `names`.
template <typename Enum, std::size_t Count>
[[nodiscard]] Argument makeEnumArgument(const std::string& name, Enum* target, const EnumNames<Enum, Count>& names,
                                        std::string help) {
  const auto assign_value = [=](const std::string& value) { *target = names.parse(value, name); };
  return {name, Argument::EnumTarget{std::string(names[*target]), assign_value}, std::move(help), Argument::Optional,
          makeChoices(names.names)};
}

}  // namespace gazewright::app
