#include "app/controller/design/screen_edits.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/base/text.h"
#include "core/study/resolved_screen.h"
#include "experiment/design/study_templates.h"

namespace gazewright::app {
namespace {

std::vector<ScreenSpec>& getCustomScreens(ProtocolSettings& protocol) {
  setTask(protocol, Task::Custom);
  return protocol.screens;
}

// Returns the protocols whose texts are built in, in an order that does not depend on `language`.
std::vector<ProtocolSettings> listBuiltinProtocols(Language language) {
  std::vector<ProtocolSettings> protocols;
  protocols.reserve(kTasks.names.size() + experiment::kStudyTemplates.names.size() + 1);
  for (std::size_t index = 0; index < kTasks.names.size(); ++index)
    protocols.push_back(ProtocolSettings::makeDefault(static_cast<Task>(index), language).toCustomTask());
  for (std::size_t index = 0; index < experiment::kStudyTemplates.names.size(); ++index)
    protocols.push_back(experiment::makeTemplateProtocol(static_cast<experiment::StudyTemplate>(index), language));
  protocols.emplace_back().screens = {makeScreen(ScreenKind::Text, language), makeScreen(ScreenKind::Rating, language)};
  return protocols;
}

std::vector<std::string*> listTranslatableTexts(ProtocolSettings& protocol) {
  std::vector<std::string*> texts{&protocol.instructions};
  for (BlockSpec& block : protocol.blocks) texts.push_back(&block.instructions);
  for (ScreenSpec& screen : protocol.screens) {
    // A text that names keys would contradict them in another language.
    if (screen.keys.size() < 2) texts.push_back(&screen.text);
    for (SpecValue& label : screen.rating_labels) texts.push_back(&label);
  }
  return texts;
}

std::string formatDurationValue(const SpecValue& duration_ms) {
  const std::optional<double> number = parseNumber(duration_ms);
  if (!number) return duration_ms;
  return *number < 1000 ? formatValue(*number) + " ms" : formatValue(*number / 1000) + " s";
}

}  // namespace

ScreenSpec makeScreen(ScreenKind kind, Language language) {
  const bool is_german = language == Language::German;
  switch (kind) {
    case ScreenKind::Fixation:
      return {.name = ScreenName("fixation"), .duration_ms = "500", .cross = "true"};
    case ScreenKind::Image:
      return {.name = ScreenName("image"), .image = "$image", .duration_ms = "3000"};
    case ScreenKind::Flicker:
      return {.name = ScreenName("flicker"),
              .duration_ms = "30000",
              .images = {"$scene_a", "", "$scene_b", ""},
              .image_durations_ms = {"240", "80", "240", "80"},
              .keys = {"y", "n"},
              .correct = "$correct_key"};
    case ScreenKind::Text:
      return {.name = ScreenName("text"),
              .text = is_german ? "Weiter mit der Leertaste." : "Press the space bar to continue.",
              .keys = {"space"}};
    case ScreenKind::Blank:
      return {.name = ScreenName("blank"), .duration_ms = "500"};
    case ScreenKind::Question:
      return {.name = ScreenName("question"),
              .text = is_german ? "Hat sich etwas verändert?\n\nJ = ja, N = nein"
                                : "Did anything change?\n\nY = yes, N = no",
              .keys = {is_german ? "j" : "y", "n"},
              .correct = "$correct_key"};
    case ScreenKind::Rating:
      return {.name = ScreenName("confidence"),
              .text = is_german ? "Wie sicher sind Sie?" : "How confident are you?",
              .rating = "5",
              .rating_labels = {is_german ? "geraten" : "guessing", is_german ? "ganz sicher" : "certain"}};
    case ScreenKind::Feedback:
      return {.name = ScreenName("feedback"), .duration_ms = "1000", .feedback = "true", .show_if = "$practice"};
  }
  std::unreachable();
}

void insertScreen(ProtocolSettings& protocol, std::size_t screen_index, ScreenSpec screen) {
  std::vector<ScreenSpec>& screens = getCustomScreens(protocol);
  if (screens.size() >= ScreenSpec::kMaxCount)
    throw Error("a trial can have at most {} screens", ScreenSpec::kMaxCount);
  screen.name = ScreenName(findUnusedName(screen.name.getText(), "_", [&](const std::string& name) {
    return !std::ranges::contains(screens, ScreenName(name), &ScreenSpec::name);
  }));
  screens.insert(screens.begin() + static_cast<std::ptrdiff_t>(std::min(screen_index, screens.size())),
                 std::move(screen));
}

void removeScreen(ProtocolSettings& protocol, std::size_t screen_index) {
  std::vector<ScreenSpec>& screens = getCustomScreens(protocol);
  if (protocol.analysed_screen == screens.at(screen_index).name.getText()) protocol.analysed_screen.clear();
  screens.erase(screens.begin() + static_cast<std::ptrdiff_t>(screen_index));
}

void moveScreen(ProtocolSettings& protocol, std::size_t from_index, std::size_t to_index) {
  std::vector<ScreenSpec>& screens = getCustomScreens(protocol);
  ScreenSpec screen = std::move(screens.at(from_index));
  screens.erase(screens.begin() + static_cast<std::ptrdiff_t>(from_index));
  insertScreen(protocol, to_index, std::move(screen));
}

void renameScreen(ProtocolSettings& protocol, std::size_t screen_index, const std::string& name) {
  std::vector<ScreenSpec>& screens = getCustomScreens(protocol);
  const std::string old_name = std::exchange(screens.at(screen_index).name, ScreenName(name)).getText();
  if (old_name.empty() || std::ranges::contains(screens, ScreenName(old_name), &ScreenSpec::name)) return;
  if (protocol.analysed_screen == old_name) protocol.analysed_screen = name;
  for (ScreenSpec& screen : screens) {
    if (screen.feedback_for == old_name) screen.feedback_for = name;
  }
}

void setTask(ProtocolSettings& protocol, Task task) {
  if (task == protocol.task) return;
  if (task == Task::Custom) {
    protocol = protocol.toCustomTask();
    return;
  }
  const auto previous_defaults = ProtocolSettings::makeDefault(
      task == Task::FreeViewing ? Task::ChangeDetection : Task::FreeViewing, protocol.language);
  const auto defaults = ProtocolSettings::makeDefault(task, protocol.language);
  if (protocol.memorize_ms == previous_defaults.memorize_ms) protocol.memorize_ms = defaults.memorize_ms;
  if (protocol.instructions == previous_defaults.instructions) protocol.instructions = defaults.instructions;
  protocol.task = task;
  protocol.screens.clear();
  protocol.analysed_screen.clear();
}

void setLanguage(ProtocolSettings& protocol, Language language) {
  std::vector<ProtocolSettings> sources = listBuiltinProtocols(protocol.language);
  std::vector<ProtocolSettings> targets = listBuiltinProtocols(language);
  std::map<std::string, std::string> translations{{"", ""}};
  for (auto&& [source, target] : std::views::zip(sources, targets)) {
    // Instructions name the keys, so they are translated only if both languages use the same.
    if (!std::ranges::equal(source.screens, target.screens, {}, &ScreenSpec::keys, &ScreenSpec::keys))
      target.instructions = source.instructions;
    for (const auto& [from, to] : std::views::zip(listTranslatableTexts(source), listTranslatableTexts(target)))
      translations.try_emplace(*from, *to);
  }
  for (std::string* text : listTranslatableTexts(protocol)) {
    if (const auto translation = translations.find(*text); translation != translations.end())
      *text = translation->second;
  }
  protocol.language = language;
}

std::string formatScreenSummary(const ScreenSpec& screen) {
  std::vector<std::string> parts;
  if (!screen.rating.empty()) {
    parts.push_back("rating 1–" + screen.rating);
  } else if (!screen.keys.empty()) {
    parts.push_back((screen.keys.size() == 1 ? "key " : "keys ") + joinText(screen.keys, ", "));
  }
  if (!screen.mouse.empty()) parts.push_back("mouse " + screen.mouse);
  if (screen.until_gaze) parts.emplace_back("until gaze");
  if (!screen.duration_ms.empty())
    parts.push_back((parts.empty() ? "" : "≤ ") + formatDurationValue(screen.duration_ms));
  return joinText(parts, " · ");
}

std::string formatKeyList(std::span<const SpecValue> keys) {
  const auto format_key = [](const SpecValue& key) -> std::string {
    if (key.starts_with('$') && !key.starts_with("${") && key.find_first_of(" ,") != std::string::npos)
      return std::format("${{{}}}", key.substr(1));
    return key == " " ? "space" : key;
  };
  return joinText(keys | std::views::transform(format_key), " ");
}

std::vector<SpecValue> parseKeyList(std::string_view text) {
  std::vector<SpecValue> keys(1);
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char character = text[index];
    const bool is_in_braces = keys.back().starts_with("${") && !keys.back().ends_with('}');
    // A comma between spaces is the comma key.
    const bool is_separator = character == ' ' || (character == ',' && index > 0 && text[index - 1] != ' ');
    if (is_separator && !is_in_braces) {
      keys.emplace_back();
    } else {
      keys.back() += character;
    }
  }
  std::erase(keys, "");
  return keys;
}

}  // namespace gazewright::app
