#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gazewright::inline core {

// Parses ISO 8601 dates with times, and times of day, with any number of decimals.
class TimestampParser {
 public:
  // Returns milliseconds since 1970 or since midnight, or nullopt for any other `text`. The default time zone is UTC.
  [[nodiscard]] std::optional<double> parseMs(std::string_view text);

 private:
  // The last timestamp without its decimals. Consecutive rows mostly share it.
  std::string cached_text_;
  std::optional<double> cached_ms_;
};

}  // namespace gazewright::inline core
