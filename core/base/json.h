#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>

#include "core/base/error.h"

// JSON serializers shared by several file formats. Include it in .cpp files only: nlohmann/json is slow to compile.

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  // NOLINTBEGIN(readability-identifier-naming): the library chooses these names.
  static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<Value>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<Value>());
  }
  // NOLINTEND(readability-identifier-naming)
};

// Serializes an enum as its name in `names`, an EnumNames.
#define GAZEWRIGHT_JSON_ENUM(Enum, names)                                          \
  inline void to_json(Json& out, Enum value) { out = (names)[value]; }             \
  inline void from_json(const Json& in, std::add_lvalue_reference_t<Enum> value) { \
    value = (names).parse(in.get<std::string>(), #Enum);                           \
  }

namespace gazewright::inline core {

using Json = nlohmann::json;

// The key is a literal, so that renaming the member cannot change the file format.
template <typename Struct, typename Value>
struct JsonField {
  const char* key;
  Value Struct::* member;
};

// Specialise as a tuple of JsonField to store `Struct` as an object. A member whose key is absent keeps its default.
template <typename Struct>
inline constexpr std::tuple<> kJsonFields{};

template <typename Struct>
concept JsonObject = std::tuple_size_v<decltype(kJsonFields<Struct>)> > 0;

// NOLINTBEGIN(readability-identifier-naming)
template <JsonObject Struct>
void to_json(Json& out, const Struct& value) {
  std::apply([&](const auto&... field) { ((out[field.key] = value.*field.member), ...); }, kJsonFields<Struct>);
}
template <JsonObject Struct>
void from_json(const Json& in, Struct& value) {
  if (!in.is_object()) throw Error("expected a JSON object, but found {}", in.type_name());
  value = {};
  const auto read_field = [&](const auto& field) {
    if (const auto entry = in.find(field.key); entry != in.end()) entry->get_to(value.*field.member);
  };
  std::apply([&](const auto&... field) { (read_field(field), ...); }, kJsonFields<Struct>);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace gazewright::inline core
