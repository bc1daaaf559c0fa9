#include "core/study/trial_list.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/base/containers.h"
#include "core/study/screen_fields.h"

namespace gazewright::inline core {
namespace {

bool isSameColumn(std::string_view a, std::string_view b) {
  const auto to_lower = [](unsigned char byte) { return std::tolower(byte); };
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

const Variables::Entry* findColumnVariable(const Variables& variables, std::string_view column) {
  const auto found =
      std::ranges::find_if(variables, [&](const Variables::Entry& entry) { return isSameColumn(entry.first, column); });
  return found == variables.end() ? nullptr : &*found;
}

std::string Trial::* findTextMember(std::string_view column) {
  if (isSameColumn(column, "scene_a")) return &Trial::scene_a;
  if (isSameColumn(column, "distractor")) return &Trial::distractor;
  if (isSameColumn(column, "scene_b")) return &Trial::scene_b;
  return isSameColumn(column, "changed_object") ? &Trial::changed_object : nullptr;
}

}  // namespace

std::optional<bool> parseBooleanCell(std::string_view text) {
  const std::string lower_case = toLowerCase(trimWhitespace(text));
  if (std::ranges::contains(std::array{"1", "true", "yes"}, lower_case)) return true;
  if (std::ranges::contains(std::array{"", "0", "false", "no"}, lower_case)) return false;
  return std::nullopt;
}

std::optional<Change> parseChangeCell(std::string_view text) {
  const auto found = std::ranges::find(kChanges.names, toLowerCase(text));
  return found == kChanges.names.end() ? std::nullopt
                                       : std::optional(static_cast<Change>(found - kChanges.names.begin()));
}

std::optional<std::string> Trial::findCell(std::string_view column) const {
  if (const Variables::Entry* variable = findColumnVariable(variables, column)) return variable->second;
  if (const auto member = findTextMember(column)) return this->*member;
  if (isSameColumn(column, "trial")) return std::to_string(number);
  if (isSameColumn(column, "change")) return std::string(kChanges[change]);
  if (isSameColumn(column, "practice")) return practice ? "1" : "0";
  return std::nullopt;
}

void Trial::setCell(std::string_view column, const std::string& text) {
  if (const Variables::Entry* variable = findColumnVariable(variables, column)) {
    variables[variable->first] = text;
  } else if (const auto member = findTextMember(column)) {
    this->*member = text;
  } else if (isSameColumn(column, "trial")) {
    int parsed_number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), parsed_number);
    if (error != std::errc() || end != text.data() + text.size())
      throw Error("trial is \"{}\", expected an integer", text);
    number = parsed_number;
  } else if (isSameColumn(column, "practice")) {
    const auto is_practice = parseBooleanCell(text);
    if (!is_practice) throw Error("practice is \"{}\", expected 1 or 0", text);
    practice = *is_practice;
  } else if (isSameColumn(column, "change") && (text.empty() || parseChangeCell(text))) {
    change = parseChangeCell(text).value_or(Change::None);
  } else {
    variables[column] = text;
  }
}

std::string Trial::expandValue(std::string_view value) const {
  if (!value.contains('$')) return std::string(value);
  return expandSpecValue(value, [&](std::string_view column) { return findCell(column).value_or(""); });
}

std::string Trial::getImage(const ScreenSpec& screen) const {
  for (const SpecValue& value : screen.images.empty() ? std::span(&screen.image, 1) : std::span(screen.images)) {
    if (std::string name = expandValue(value); !name.empty() && name != kNoImage) return name;
  }
  return {};
}

std::vector<std::string> Trial::getImages(std::span<const ScreenSpec> screens) const {
  std::vector<std::string> images;
  const auto add_image = [&](const std::string& name) {
    if (!name.empty() && name != kNoImage) appendIfAbsent(images, name);
  };
  for (const std::string* name : {&scene_a, &distractor, &scene_b}) add_image(*name);
  for (const ScreenSpec& screen : screens) {
    forEachSpecValue(screen, [&](const SpecValue& value, FieldType type) {
      if (type == FieldType::Image) add_image(expandValue(value));
    });
  }
  return images;
}

}  // namespace gazewright::inline core
