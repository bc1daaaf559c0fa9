#include "core/io/readers/coordinate_heuristics.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/base/text.h"

namespace gazewright::inline core {
namespace {

constexpr std::size_t kMaxRepetitions = 2000;
constexpr double kMinSentinelMagnitude = 9999;  // Beyond any screen.

bool isIntegerPair(double x, double y) { return x == std::floor(x) && y == std::floor(y); }

// Returns whether the position is a usual mark for a lost sample under any origin, such as 0,0 or 32767,32767.
bool isConventionalSentinel(double x, double y) {
  return (x == y && x <= 0 && isIntegerPair(x, y)) || std::max(std::abs(x), std::abs(y)) >= kMinSentinelMagnitude;
}

}  // namespace

Origin resolveOrigin(const ColumnMapping& mapping) {
  const bool has_psychopy_unit =
      mapping.position_unit == PositionUnit::ScreenHeights || mapping.position_unit == PositionUnit::HalfScreens;
  return mapping.origin.value_or(has_psychopy_unit ? Origin::Centre : Origin::TopLeft);
}

void CoordinateHeuristics::addPosition(Eye eye, Point position) {
  ++position_count_;
  const double magnitude = std::max(std::abs(position.x), std::abs(position.y));
  fraction_count_ += magnitude <= 2 ? 1 : 0;
  degree_count_ += magnitude <= 30 ? 1 : 0;
  const bool is_conventional = isConventionalSentinel(position.x, position.y);
  negative_count_ += !is_conventional && (position.x < 0 || position.y < 0) ? 1 : 0;

  std::size_t& run_length = run_lengths_[static_cast<std::size_t>(eye)];
  run_length =
      std::exchange(previous_positions_[static_cast<std::size_t>(eye)], position) == position ? run_length + 1 : 1;
  // Other positions count from their first repetition, so that most samples need no lookup.
  const bool is_outside =
      is_conventional || (position.x <= 0 && position.y <= 0 && isIntegerPair(position.x, position.y));
  const std::size_t first_counted_length = is_outside ? 1 : 2;
  if (run_length < first_counted_length) return;
  Occurrences& occurrences = repetitions_[{position.x + 0.0, position.y + 0.0}];
  occurrences.count += run_length == first_counted_length ? run_length : 1;
  occurrences.run_count += run_length == first_counted_length ? 1 : 0;
  if (repetitions_.size() <= kMaxRepetitions) return;
  for (std::size_t max_count = 1; repetitions_.size() > kMaxRepetitions / 2; max_count *= 2)
    std::erase_if(repetitions_, [&](const auto& entry) { return entry.second.count <= max_count; });
}

const CoordinateHeuristics::Repetitions::value_type* CoordinateHeuristics::findSentinel(const ColumnMapping& mapping,
                                                                                        bool has_samples) const {
  const Origin origin = resolveOrigin(mapping);
  const bool has_corner_origin = origin == Origin::TopLeft || origin == Origin::BottomLeft;
  std::size_t repeated_count = 0;
  for (const auto& [position, occurrences] : repetitions_) repeated_count += occurrences.count;
  const Repetitions::value_type* sentinel = nullptr;
  for (const auto& entry : repetitions_) {
    const auto [x, y] = entry.first;
    const auto [count, run_count] = entry.second;
    if (count < std::max<std::size_t>(3, position_count_ / 1000)) continue;
    const std::size_t other_count = position_count_ - count;
    // If the other positions are often negative, the origin is in question and not this position.
    const bool is_off_screen = has_corner_origin && (x < 0 || y < 0) && negative_count_ <= count + other_count / 5;
    const bool is_frequent = count >= std::max<std::size_t>(10, position_count_ / 100);
    // Noisy gaze does not return to exactly the same position.
    const bool is_only_repetition = has_samples && is_frequent && run_count >= 2 && other_count >= 30 &&
                                    repeated_count - count < std::min(count, other_count / 10);
    const bool is_sentinel = isConventionalSentinel(x, y) || is_only_repetition ||
                             (is_off_screen && other_count > 0 && ((x <= 0 && y <= 0) || is_frequent));
    if (is_sentinel && (!sentinel || count > sentinel->second.count)) sentinel = &entry;
  }
  return sentinel;
}

void CoordinateHeuristics::appendMissingParameters(const ColumnMapping& mapping, bool has_samples,
                                                   std::vector<MissingParameter>& missing_parameters) const {
  std::size_t position_count = position_count_;
  std::size_t fraction_count = fraction_count_;
  std::size_t degree_count = degree_count_;
  std::size_t negative_count = negative_count_;
  if (const auto* sentinel = findSentinel(mapping, has_samples)) {
    const auto [x, y] = sentinel->first;
    const std::size_t count = sentinel->second.count;
    const double magnitude = std::max(std::abs(x), std::abs(y));
    position_count -= count;
    fraction_count -= magnitude <= 2 ? count : 0;
    degree_count -= magnitude <= 30 ? count : 0;
    negative_count -= !isConventionalSentinel(x, y) && (x < 0 || y < 0) ? count : 0;
    if (mapping.lost_sentinel.empty()) {
      missing_parameters.push_back(
          {std::format("{} have x {} and y {}, which may be a sentinel for lost samples",
                       formatCount(count, "position"), formatValue(x), formatValue(y)),
           std::format("--map lost={}{} (or lost=none)", formatValue(x), x == y ? "" : "/" + formatValue(y))});
    }
  }
  const bool are_fractions = fraction_count > 0 && fraction_count >= position_count * 3 / 4;
  if (!mapping.position_unit && (are_fractions || (position_count >= 50 && degree_count >= position_count * 9 / 10))) {
    missing_parameters.push_back({"the positions are too small to be pixels",
                                  "--map position_unit=fraction (or height, norm, deg, cm, mm, px)"});
  }
  if (!mapping.origin && resolveOrigin(mapping) == Origin::TopLeft &&
      (mapping.position_unit == PositionUnit::Degrees || negative_count > position_count * 2 / 5)) {
    missing_parameters.push_back(
        {"the origin of the positions is unknown", "--map origin=centre (or centre-y-down, top-left, bottom-left)"});
  }
}

}  // namespace gazewright::inline core
