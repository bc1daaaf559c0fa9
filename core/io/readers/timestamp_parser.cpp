#include "core/io/readers/timestamp_parser.h"

#include <QDateTime>
#include <algorithm>
#include <utility>

#include "core/base/csv_reader.h"

namespace gazewright::inline core {
namespace {

std::optional<double> parseWholeSecondsMs(const std::string& text) {
  const QString timestamp = QString::fromStdString(text);
  if (text.find(':') == 2) {
    const QTime time = QTime::fromString(timestamp, Qt::ISODate);
    return time.isValid() ? std::optional<double>(time.msecsSinceStartOfDay()) : std::nullopt;
  }
  const bool has_zone = text.find_first_of("Z+-", text.find(':')) != std::string::npos;
  const QDateTime time = QDateTime::fromString(has_zone ? timestamp : timestamp + 'Z', Qt::ISODate);
  return time.isValid() ? std::optional(static_cast<double>(time.toMSecsSinceEpoch())) : std::nullopt;
}

}  // namespace

std::optional<double> TimestampParser::parseMs(std::string_view text) {
  // Qt rounds to milliseconds, so the decimals after "hh:mm:ss" are parsed separately.
  const std::size_t colon_index = text.find(':');
  if (colon_index == std::string_view::npos || text.size() < colon_index + 6 || text[colon_index + 3] != ':')
    return std::nullopt;
  std::string whole_seconds(text.substr(0, colon_index + 6));
  text.remove_prefix(whole_seconds.size());
  std::optional<double> fraction_s = 0;
  if (text.starts_with('.') || text.starts_with(',')) {
    const std::string_view decimals = text.substr(0, text.find_first_not_of("0123456789", 1));
    fraction_s = parseNumber(decimals);
    text.remove_prefix(decimals.size());
  }
  whole_seconds += text;
  if (whole_seconds != cached_text_) {
    cached_ms_ = parseWholeSecondsMs(whole_seconds);
    cached_text_ = std::move(whole_seconds);
  }
  return cached_ms_ && fraction_s ? std::optional(*cached_ms_ + 1000 * *fraction_s) : std::nullopt;
}

}  // namespace gazewright::inline core
