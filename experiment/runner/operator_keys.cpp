#include "experiment/runner/operator_keys.h"

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/text.h"

namespace gazewright::experiment {
namespace {

struct CommandKey {
  std::string_view name;
  std::string_view label;
  InputEvent::Kind command;
};

constexpr std::array kCommandKeys{CommandKey{"enter", "Enter", InputEvent::Kind::Continue},
                                  CommandKey{"a", "A", InputEvent::Kind::Override},
                                  CommandKey{"p", "P", InputEvent::Kind::Pause},
                                  CommandKey{"c", "C", InputEvent::Kind::Recalibrate},
                                  CommandKey{"s", "S", InputEvent::Kind::Skip},
                                  CommandKey{"escape", "Esc", InputEvent::Kind::Abort}};

bool isPointKey(std::string_view name) { return name.size() == 1 && name[0] >= '1' && name[0] <= '9'; }

std::optional<InputEvent> findCommand(std::string_view name, double time_ms) {
  if (isPointKey(name))
    return InputEvent{InputEvent::Kind::RedoPoint, time_ms, {}, static_cast<std::size_t>(name[0] - '1')};
  const auto key = std::ranges::find(kCommandKeys, name, &CommandKey::name);
  return key == kCommandKeys.end() ? std::nullopt : std::optional(InputEvent{key->command, time_ms});
}

}  // namespace

InputEvent convertOperatorKey(InputEvent input, std::span<const std::string> subject_keys, bool has_prompt) {
  if (input.kind != InputEvent::Kind::Key) return input;
  const auto command =
      findCommand(input.key.name, input.time_ms).or_else([&] { return findCommand(input.key.us_name, input.time_ms); });
  if (!command) return input;
  const bool is_operator_key = command->kind == InputEvent::Kind::Abort || input.key.has_control ||
                               subject_keys.empty() || (has_prompt && !input.key.findIn(subject_keys));
  return is_operator_key ? *command : input;
}

std::string formatOperatorKeyHint(std::span<const std::string> subject_keys) {
  std::vector<std::string_view> labels;
  for (const CommandKey& key : kCommandKeys) {
    if (std::ranges::contains(subject_keys, key.name)) labels.push_back(key.label);
  }
  if (std::ranges::any_of(subject_keys, isPointKey)) labels.emplace_back("digits");
  return labels.empty() ? "" : std::format("\nHold Ctrl with the subject's keys: {}", joinText(labels, ", "));
}

}  // namespace gazewright::experiment
