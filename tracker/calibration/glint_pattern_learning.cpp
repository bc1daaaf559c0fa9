#include "tracker/calibration/glint_pattern_learning.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>

#include "core/base/descriptive_statistics.h"
#include "core/geometry/point_statistics.h"
#include "tracker/calibration/eye_measurement.h"

namespace gazewright::tracker {
namespace {

constexpr std::size_t kSampleFrameCount = 36;
constexpr std::size_t kSeedFrameCount = 7;
constexpr std::size_t kMaxPatterns = 10;
constexpr double kMinGlintFrameFraction = 0.25;
constexpr double kBreakEvenReliability = 0.58;  // A less reliable spot lowers the support of its pattern.
// Four glints give the centre and the scale even if one is displaced, so any more must be nearly as reliable as the
// best.
constexpr std::size_t kSufficientGlintCount = 4;
constexpr double kMinExtraGlintRatio = 0.85;

struct ScoredPattern {
  GlintPattern pattern;
  double support = 0;  // Sum over the glints of (reliability - kBreakEvenReliability).
};

// The positions of one offset of a pattern in the frames in which it was matched, at scale 1.
struct GlintObservations {
  std::vector<Point> offsets;
  double deviation_px = 0;  // Median distance of `offsets` from their median.
  double reliability = 0;   // The fraction of frames, reduced if `deviation_px` is large.
};

GlintPattern makePattern(std::vector<Point> glints, Point pupil, double pupil_diameter_px) {
  const Point centre = std::accumulate(glints.begin(), glints.end(), Point()) / static_cast<double>(glints.size());
  double spacing = (glints.size() == 1 ? 0.4 : 1) * pupil_diameter_px;  // Only its position validates a single glint.
  for (std::size_t i = 0; i < glints.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) spacing = std::min(spacing, distance(glints[i], glints[j]));
  }
  for (Point& glint : glints) glint = glint - centre;
  return {std::move(glints), std::max(1.2, 0.2 * spacing), pupil, centre};
}

double computeMedianDeviation(std::span<const Point> points) {
  const Point median_point = computeMedianPoint(points);
  const auto compute_deviation = [&](Point point) { return distance(point, median_point); };
  return computeMedian(points | std::views::transform(compute_deviation) | std::ranges::to<std::vector>());
}

// A rig's lamps are about equally visible and rigid. Removes the glints whose reliability is below `min_ratio` times
// the highest, such as a reflection of a window or a fleck of the iris.
void removeUnreliableGlints(std::vector<GlintObservations>& glints, std::size_t frame_count, double tolerance_px,
                            double min_ratio) {
  for (GlintObservations& glint : glints)
    glint.reliability = static_cast<double>(glint.offsets.size()) / static_cast<double>(frame_count);
  std::erase_if(glints, [](const GlintObservations& glint) { return glint.reliability < kMinGlintFrameFraction; });
  if (glints.empty()) return;
  for (GlintObservations& glint : glints) glint.deviation_px = computeMedianDeviation(glint.offsets);
  const double expected_deviation_px =
      1.5 * computeMedian({std::from_range, glints | std::views::transform(&GlintObservations::deviation_px)}) +
      0.03 * tolerance_px;
  for (GlintObservations& glint : glints)
    glint.reliability /= square(std::max(1.0, glint.deviation_px / expected_deviation_px));
  std::ranges::stable_sort(glints, std::greater(), &GlintObservations::reliability);
  const auto get_min_ratio = [&] { return glints.size() > kSufficientGlintCount ? kMinExtraGlintRatio : min_ratio; };
  while (glints.back().reliability < get_min_ratio() * glints.front().reliability) glints.pop_back();
}

// Matches `pattern` in `frames`, and returns its reliable glints at their median positions.
std::optional<ScoredPattern> refinePattern(const GlintPattern& pattern, std::span<const EyeFeatures* const> frames,
                                           double pupil_diameter_px, double min_reliability_ratio) {
  std::vector<GlintObservations> glints(pattern.offsets.size());
  std::vector<Point> pupils;
  std::vector<Point> pupil_offsets;
  std::vector<double> scales;
  for (const EyeFeatures* frame : frames) {
    const Point pupil = frame->pupil->centre;
    const Point pupil_step = pupil - pattern.reference_pupil_px;
    const auto match = locatePattern(pattern, frame->glints,
                                     {pattern.reference_centre_px + pupil_step * kGlintMotionRatio,
                                      pattern.reference_centre_px + pupil_step, pupil_diameter_px, 1, 0.2});
    if (!match || match->glint_count < std::min(2UZ, glints.size())) continue;
    pupils.push_back(pupil);
    pupil_offsets.push_back(pupil - match->centre);
    scales.push_back(match->scale);
    for (std::size_t i = 0; i < glints.size(); ++i) {
      if (match->glints[i]) glints[i].offsets.push_back((*match->glints[i] - match->centre) / match->scale);
    }
  }
  removeUnreliableGlints(glints, frames.size(), pattern.tolerance_px, min_reliability_ratio);
  if (glints.empty()) return std::nullopt;
  const Point pupil = computeMedianPoint(pupils);
  const Point centre = pupil - computeMedianPoint(pupil_offsets);
  const double scale = computeMedian(std::move(scales));
  std::vector<Point> positions;
  positions.reserve(glints.size());
  double support = 0;
  for (const GlintObservations& glint : glints) {
    positions.push_back(centre + computeMedianPoint(glint.offsets) * scale);
    support += glint.reliability - kBreakEvenReliability;
  }
  return ScoredPattern{makePattern(std::move(positions), pupil, pupil_diameter_px), support};
}

bool isSamePattern(const GlintPattern& a, const GlintPattern& b) {
  const auto is_offset_of_a = [&](Point offset) {
    return std::ranges::any_of(a.offsets, [&](Point other) { return distance(offset, other) < a.tolerance_px; });
  };
  return a.offsets.size() == b.offsets.size() &&
         distance(a.reference_centre_px, b.reference_centre_px) <= 2 * a.tolerance_px &&
         std::ranges::all_of(b.offsets, is_offset_of_a);
}

// Returns candidate glint subsets of `spots`: several prefixes, the most compact group of four, and the spots that
// follow the first one or two, which may be brighter reflections on spectacles.
std::vector<std::vector<Point>> proposeGlintGroups(std::vector<Point> spots) {
  spots.resize(std::min(spots.size(), kMaxPatternGlints));
  std::vector<std::vector<Point>> groups;
  for (const int count : {1, 2, 4}) {
    if (count < std::ssize(spots)) groups.emplace_back(spots.begin(), spots.begin() + count);
  }
  if (!spots.empty()) groups.push_back(spots);
  if (spots.size() <= 4) {
    for (int count = 1; count <= 2 && count < std::ssize(spots); ++count)
      groups.emplace_back(spots.begin() + count, spots.end());
    return groups;
  }
  std::vector<Point>& densest_group = groups.emplace_back();
  double min_span = INFINITY;
  for (const Point seed_spot : spots) {
    std::vector<Point> nearest_spots = spots;
    std::ranges::sort(nearest_spots, {}, [&](Point spot) { return squaredNorm(spot - seed_spot); });
    if (densest_group.empty() || distance(nearest_spots[3], seed_spot) < min_span) {
      min_span = distance(nearest_spots[3], seed_spot);
      densest_group.assign(nearest_spots.begin(), nearest_spots.begin() + 4);
    }
  }
  return groups;
}

std::vector<const EyeFeatures*> sampleEvenly(std::span<const EyeFeatures* const> frames, std::size_t count) {
  count = std::min(count, frames.size());
  std::vector<const EyeFeatures*> sample(count);
  for (std::size_t i = 0; i < count; ++i) sample[i] = frames[(2 * i + 1) * frames.size() / (2 * count)];
  return sample;
}

}  // namespace

std::vector<GlintPattern> learnGlintPatterns(std::span<const EyeFeatures* const> frames) {
  if (frames.empty()) return {};
  const std::vector<const EyeFeatures*> sample = sampleEvenly(frames, kSampleFrameCount);
  std::vector<double> diameters(sample.size());
  std::ranges::transform(sample, diameters.begin(), [](const EyeFeatures* frame) { return frame->pupil->major; });
  const double pupil_diameter_px = std::max(1.0, computeMedian(diameters));

  std::vector<ScoredPattern> candidates;
  for (const EyeFeatures* seed : sampleEvenly(frames, kSeedFrameCount)) {
    for (std::vector<Point>& glints : proposeGlintGroups(seed->glints)) {
      std::optional candidate = ScoredPattern{makePattern(std::move(glints), seed->pupil->centre, pupil_diameter_px)};
      for (const double min_reliability_ratio : {0.5, 0.6}) {
        if (candidate) candidate = refinePattern(candidate->pattern, sample, pupil_diameter_px, min_reliability_ratio);
      }
      if (candidate) candidates.push_back(std::move(*candidate));
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &ScoredPattern::support);
  std::vector<GlintPattern> patterns;
  for (ScoredPattern& candidate : candidates) {
    const auto is_duplicate = [&](const GlintPattern& pattern) { return isSamePattern(pattern, candidate.pattern); };
    if (patterns.size() < kMaxPatterns && std::ranges::none_of(patterns, is_duplicate))
      patterns.push_back(std::move(candidate.pattern));
  }
  return patterns;
}

}  // namespace gazewright::tracker
