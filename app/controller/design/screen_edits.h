#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/study/settings.h"

// Edits of the screens of a trial. Those that change the list of screens first convert a preset to a custom task.
namespace gazewright::app {

// The starting points for a new screen. Any screen can be edited into any other.
enum class ScreenKind { Fixation, Image, Flicker, Text, Blank, Question, Rating, Feedback };
inline constexpr EnumNames<ScreenKind, 8> kScreenKindLabels{
    {"Fixation cross", "Image", "Flicker", "Text", "Blank", "Yes/no question", "Rating scale", "Feedback"}};

// Returns a screen with typical values, and its text in `language`.
[[nodiscard]] ScreenSpec makeScreen(ScreenKind kind, Language language);

// Gives `screen` a numeric suffix if its name is in use.
void insertScreen(ProtocolSettings& protocol, std::size_t screen_index, ScreenSpec screen);
void removeScreen(ProtocolSettings& protocol, std::size_t screen_index);
void moveScreen(ProtocolSettings& protocol, std::size_t from_index, std::size_t to_index);
// Also updates the references to the screen.
void renameScreen(ProtocolSettings& protocol, std::size_t screen_index, const std::string& name);

// A custom task starts from the current screens. A preset takes its default for each value at the old task's default.
void setTask(ProtocolSettings& protocol, Task task);
// Also translates the instructions and the screens' texts that are still those of a preset or a template.
void setLanguage(ProtocolSettings& protocol, Language language);

// Returns the timing and the response of `screen`, such as "keys y, n · up to 30 s".
[[nodiscard]] std::string formatScreenSummary(const ScreenSpec& screen);

// A screen's keys as one line, in which spaces or commas separate them.
[[nodiscard]] std::string formatKeyList(std::span<const SpecValue> keys);
[[nodiscard]] std::vector<SpecValue> parseKeyList(std::string_view text);

}  // namespace gazewright::app
