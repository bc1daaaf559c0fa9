#include "tracker/sources/open_gaze_parser.h"

#include <charconv>
#include <cmath>
#include <format>

#include "core/base/descriptive_statistics.h"
#include "core/base/text.h"

namespace gazewright::tracker {
namespace {

constexpr std::size_t kMaxLineBytes = 65'536;

// Returns the number after `prefix` in `element`, or nullopt unless the attribute value is exactly one finite number.
template <typename Number = double>
std::optional<Number> parseAttribute(std::string_view element, std::string_view prefix) {
  const std::size_t prefix_offset = element.find(prefix);
  if (prefix_offset == std::string_view::npos) return std::nullopt;
  const char* const end = element.data() + element.size();
  Number value{};
  const auto [value_end, error] = std::from_chars(element.data() + prefix_offset + prefix.size(), end, value);
  if (error != std::errc() || value_end == end || *value_end != '"' || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<OpenGazeRecord> parseLine(std::string_view line) {
  if (!line.starts_with("<REC ") || !line.ends_with("/>")) return std::nullopt;
  const auto sequence_number = parseAttribute<std::int64_t>(line, " CNT=\"");
  const auto time_s = parseAttribute(line, " TIME=\"");
  constexpr double kMaxTimeS = 1e11;
  if (!sequence_number || !time_s || std::abs(*time_s) > kMaxTimeS) return std::nullopt;
  OpenGazeRecord record{static_cast<std::uint32_t>(*sequence_number), 1000 * *time_s};
  // An invalid field retains its previous value, so its validity flag must be checked.
  const auto parse_if_valid = [&](std::string_view value, std::string_view flag) {
    return parseAttribute(line, flag) == 1 ? parseAttribute(line, value) : std::nullopt;
  };
  const auto parse_position = [&](std::string_view x_name, std::string_view y_name, std::string_view flag) {
    constexpr double kMaxAbsCoordinate = 100;  // In screen sizes.
    const auto x = parse_if_valid(x_name, flag);
    const auto y = parse_if_valid(y_name, flag);
    const bool is_valid = x && y && std::abs(*x) < kMaxAbsCoordinate && std::abs(*y) < kMaxAbsCoordinate;
    return is_valid ? std::optional(Point{*x, *y}) : std::nullopt;
  };
  record.gaze = parse_position(" BPOGX=\"", " BPOGY=\"", " BPOGV=\"");
  record.left = {parse_position(" LPOGX=\"", " LPOGY=\"", " LPOGV=\""), parse_if_valid(" LPD=\"", " LPV=\"")};
  record.right = {parse_position(" RPOGX=\"", " RPOGY=\"", " RPOGV=\""), parse_if_valid(" RPD=\"", " RPV=\"")};
  RunningStatistics pupil_px;
  pupil_px.add(record.left.pupil_size);
  pupil_px.add(record.right.pupil_size);
  record.pupil_px = pupil_px.getMean();
  return record;
}

}  // namespace

std::optional<double> findOpenGazeNumber(std::string_view element, std::string_view name) {
  return parseAttribute(element, std::format(" {}=\"", name));
}

std::vector<OpenGazeRecord> OpenGazeParser::parseRecords(std::string_view bytes) {
  replies_.clear();
  partial_line_ += bytes;
  std::vector<OpenGazeRecord> records;
  std::string_view remaining = partial_line_;
  for (std::size_t end = remaining.find('\n'); end != std::string_view::npos; end = remaining.find('\n')) {
    const std::string_view line = trimWhitespace(remaining.substr(0, end));
    if (const auto record = parseLine(line)) records.push_back(*record);
    if (line.starts_with("<ACK ") || line.starts_with("<NACK ") || line.starts_with("<CAL "))
      replies_.emplace_back(line);
    remaining.remove_prefix(end + 1);
  }
  partial_line_.erase(0, partial_line_.size() - (remaining.size() > kMaxLineBytes ? 0 : remaining.size()));
  return records;
}

}  // namespace gazewright::tracker
