#pragma once

#include <format>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "core/base/text.h"

namespace gazewright::inline core {

// Invalid input, or a failure that the user can fix. The message names the file, the location in it and the cause.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}
};

// Throws an Error that quotes `name`, `value` and `constraint` unless `is_valid`.
template <typename Value>
void requireOption(bool is_valid, std::string_view name, const Value& value, std::string_view constraint) {
  if (!is_valid) throw Error("{} is {}, but {}", name, formatValue(value), constraint);
}

// Returns `operation()`. Rethrows an `Exception` as an Error whose message starts with `prefix`, such as a file path.
template <typename Exception = Error>
auto prefixErrors(const std::string& prefix, auto&& operation) {
  try {
    return operation();
  } catch (const Exception& error) {
    throw Error("{}: {}", prefix, error.what());
  }
}

}  // namespace gazewright::inline core
