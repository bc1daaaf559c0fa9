#include "core/storage/screen_codec.h"

#include <format>
#include <optional>
#include <ranges>

#include "core/base/csv_reader.h"
#include "core/base/enum_names.h"
#include "core/storage/toml_values.h"
#include "core/study/screen_fields.h"

namespace gazewright::inline core {
namespace {

class TomlScreenReader {
 public:
  explicit TomlScreenReader(std::string_view source) : source_(source) {}

  ScreenSpec readScreen(const toml::table& table) {
    const toml::node* name = findTomlValue(table, "name");
    if (!name || !name->is_string()) {
      throw Error("{}: a screen requires a name in quotation marks",
                  formatTomlLocation(source_, (name ? *name : table).source()));
    }
    ScreenSpec screen{ScreenName(name->as_string()->get())};
    screen_name_ = screen.name.getText();
    readFields(table, screen, {"name"});
    return screen;
  }

 private:
  [[noreturn]] void throwTypeError(const toml::node& node, std::string_view key, std::string_view expected) const {
    throw Error("{}: screen \"{}\": {} must be {}", formatTomlLocation(source_, node.source()), screen_name_, key,
                expected);
  }

  void readFields(const toml::table& table, auto& spec, std::vector<std::string_view> known_keys) const {
    forEachField(spec, [&](std::string_view key, auto& member, FieldType type) {
      known_keys.push_back(key);
      if (const toml::node* node = findTomlValue(table, key)) readField(*node, key, member, type);
    });
    requireKnownTomlKeys(table, known_keys, source_);
  }

  void readField(const toml::node& node, std::string_view key, SpecValue& value, FieldType type) const {
    if (node.is_string()) {
      value = node.as_string()->get();
    } else if (node.is_number() && (type == FieldType::Number || type == FieldType::Text)) {
      value = node.is_integer() ? formatValue(node.as_integer()->get()) : formatValue(node.as_floating_point()->get());
    } else if (node.is_boolean() && type == FieldType::Boolean) {
      value = formatValue(node.as_boolean()->get());
    } else {
      constexpr EnumNames<FieldType, 4> kExpectedTypes{{"a string in quotation marks",
                                                        "a file name or \"$COLUMN\" in quotation marks",
                                                        "a number or \"$COLUMN\"", "true, false or \"$COLUMN\""}};
      throwTypeError(node, key, kExpectedTypes[type]);
    }
  }

  void readField(const toml::node& node, std::string_view key, std::vector<SpecValue>& values, FieldType type) const {
    if (!node.is_array()) throwTypeError(node, key, "a list in square brackets");
    for (const toml::node& element : *node.as_array()) readField(element, key, values.emplace_back(), type);
  }

  template <typename Spec>
  void readField(const toml::node& node, std::string_view key, std::optional<Spec>& spec, FieldType /*type*/) const {
    if (!node.is_table()) throwTypeError(node, key, "a table in braces, such as { KEY = VALUE }");
    readFields(*node.as_table(), spec.emplace(), {});
  }

  std::string_view source_;
  std::string screen_name_;
};

std::string formatTomlField(const SpecValue& value, FieldType type) {
  const auto number = type == FieldType::Number ? parseNumber(value) : std::nullopt;
  const bool is_literal = (number && formatValue(*number) == value && value != "-0") ||
                          (type == FieldType::Boolean && (value == "true" || value == "false"));
  return is_literal ? value : quoteTomlString(value);
}

std::string formatTomlField(const std::vector<SpecValue>& values, FieldType type) {
  const auto format_element = [&](const SpecValue& value) { return formatTomlField(value, type); };
  return std::format("[{}]", joinText(values | std::views::transform(format_element), ", "));
}

template <typename Spec>
std::string formatTomlField(const std::optional<Spec>& spec, FieldType type);

// Returns "KEY = VALUE" for each member of `spec` that is set.
std::vector<std::string> formatTomlAssignments(const auto& spec) {
  std::vector<std::string> assignments;
  forEachField(spec, [&]<typename Member>(std::string_view key, const Member& member, FieldType type) {
    if (member != Member()) assignments.push_back(std::format("{} = {}", key, formatTomlField(member, type)));
  });
  return assignments;
}

template <typename Spec>
std::string formatTomlField(const std::optional<Spec>& spec, FieldType /*type*/) {
  return std::format("{{ {} }}", joinText(formatTomlAssignments(*spec), ", "));
}

}  // namespace

std::vector<ScreenSpec> readTomlScreens(const toml::node& node, std::string_view source) {
  const toml::array& tables = requireTomlTables(node, "screens", source);
  if (tables.size() > ScreenSpec::kMaxCount) {
    throw Error("{}: there are {} screens, but a trial may have at most {}", formatTomlLocation(source, node.source()),
                tables.size(), ScreenSpec::kMaxCount);
  }
  std::vector<ScreenSpec> screens;
  screens.reserve(tables.size());
  for (const toml::node& table : tables) screens.push_back(TomlScreenReader(source).readScreen(*table.as_table()));
  return screens;
}

std::string formatTomlScreens(std::span<const ScreenSpec> screens) {
  std::string toml;
  for (const ScreenSpec& screen : screens) {
    toml += std::format("\n[[screens]]\nname = {}\n", quoteTomlString(screen.name.getText()));
    for (const std::string& assignment : formatTomlAssignments(screen)) toml += assignment + '\n';
  }
  return toml;
}

}  // namespace gazewright::inline core
