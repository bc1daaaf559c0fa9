#include "tracker/calibration/glint_pattern.h"

#include <algorithm>
#include <cmath>

#include "tracker/calibration/eye_measurement.h"

namespace gazewright::tracker {
namespace {

constexpr std::size_t kMaxFrameSpots = 16;
constexpr double kMinPatternScale = 0.5;
constexpr double kMaxPatternScale = 2;
constexpr double kMinScoreMargin = 0.3;  // In glints.

// Maps a deviation in standard deviations to [0, 1), so that a prior never outweighs several glints.
double computeBoundedPenalty(double deviation) { return square(deviation) / (1 + square(deviation)); }

// Collects and scores the distinct assignments of one frame's spots to a pattern.
class AssignmentSearch {
 public:
  AssignmentSearch(const GlintPattern& pattern, std::span<const Point> spots, const PatternPrior& prior)
      : pattern_(&pattern), spots_(spots), prior_(&prior) {}

  // Tests each spot as each glint, at the prior's scale.
  void testTranslations() {
    for (const Point spot : spots_) {
      for (const Point offset : pattern_->offsets) testTransform(spot - offset * prior_->scale, prior_->scale);
    }
  }

  // Tests each pair of spots that is parallel to a pair of glints, at the scale that the pair implies.
  void testScales() {
    const std::vector<Point>& offsets = pattern_->offsets;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const Point edge = offsets[i] - offsets[j];
        const double length = norm(edge);
        for (const Point a : spots_) {
          for (const Point b : spots_) {
            const auto [scale, skew] = rotatePointInverse(a - b, edge) / square(length);
            if (scale > kMinPatternScale && scale < kMaxPatternScale &&
                std::abs(skew) * length < pattern_->tolerance_px * scale &&
                std::abs(scale - prior_->scale) * length > 0.5 * pattern_->tolerance_px) {
              testTransform(a - offsets[i] * scale, scale);
            }
          }
        }
      }
    }
  }

  [[nodiscard]] bool hasCompleteMatch() const {
    return std::ranges::any_of(candidates_, [&](const Candidate& candidate) {
      return candidate.match.glint_count == pattern_->offsets.size();
    });
  }

  [[nodiscard]] std::optional<PatternMatch> selectMatch() const {
    const auto best = std::ranges::max_element(candidates_, {}, &Candidate::score);
    if (best == candidates_.end() || best->score <= 0) return std::nullopt;
    const bool is_ambiguous = std::ranges::any_of(candidates_, [&](const Candidate& other) {
      return other.score > best->score - kMinScoreMargin &&
             distance(other.match.centre, best->match.centre) > 1.5 * pattern_->tolerance_px * best->match.scale;
    });
    return is_ambiguous ? std::nullopt : std::optional(best->match);
  }

 private:
  struct Candidate {
    PatternMatch match;
    double score = 0;
  };

  void testTransform(Point centre, double scale) {
    const std::vector<Point>& offsets = pattern_->offsets;
    PatternMatch match{.scale = scale};
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const Point expected = centre + offsets[i] * scale;
      double min_squared_distance = square(pattern_->tolerance_px * scale);
      for (const Point spot : spots_) {
        const double squared_distance = squaredNorm(spot - expected);
        if (!(squared_distance < min_squared_distance)) continue;
        min_squared_distance = squared_distance;
        match.glints[i] = spot;
      }
    }
    const auto is_duplicate = [&](const Candidate& other) { return other.match.glints == match.glints; };
    if (match.glints == PatternMatch().glints || std::ranges::any_of(candidates_, is_duplicate)) return;
    match.fitTransform(offsets, true);
    if (match.scale > kMinPatternScale && match.scale < kMaxPatternScale)
      candidates_.push_back({match, computeScore(match)});
  }

  [[nodiscard]] double computeScore(const PatternMatch& match) const {
    auto score = static_cast<double>(match.glint_count);
    for (std::size_t i = 0; i < pattern_->offsets.size(); ++i)
      score -= square(match.computeResidualPx(pattern_->offsets, i) / (pattern_->tolerance_px * match.scale));
    const double deviation_px = computeDistanceToSegment(
        match.centre - prior_->centre_after_rotation, prior_->centre_after_translation - prior_->centre_after_rotation);
    // Only its position validates a single glint, so its score is negative beyond one standard deviation.
    return score - (match.glint_count == 1 ? 2 : 1.4) * computeBoundedPenalty(deviation_px / prior_->centre_sd_px) -
           1.4 * computeBoundedPenalty(std::log(match.scale / prior_->scale) / prior_->log_scale_sd);
  }

  const GlintPattern* pattern_;
  std::span<const Point> spots_;
  const PatternPrior* prior_;
  std::vector<Candidate> candidates_;
};

}  // namespace

void PatternMatch::fitTransform(std::span<const Point> offsets, bool fits_scale) {
  Point offset_sum;
  Point glint_sum;
  double product_sum = 0;
  double squared_sum = 0;
  glint_count = 0;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (!glints[i]) continue;
    ++glint_count;
    offset_sum += offsets[i];
    glint_sum += *glints[i];
    product_sum += dot(offsets[i], *glints[i]);
    squared_sum += squaredNorm(offsets[i]);
  }
  const auto count = static_cast<double>(glint_count);
  if (fits_scale && glint_count >= 2)
    scale = (product_sum - dot(offset_sum, glint_sum) / count) / (squared_sum - squaredNorm(offset_sum) / count);
  centre = (glint_sum - offset_sum * scale) / count;
}

double PatternMatch::computeResidualPx(std::span<const Point> offsets, std::size_t index) const {
  return glints[index] ? distance(*glints[index], centre + offsets[index] * scale) : 0;
}

std::optional<PatternMatch> locatePattern(const GlintPattern& pattern, std::span<const Point> spots,
                                          const PatternPrior& prior) {
  AssignmentSearch search(pattern, spots.first(std::min(spots.size(), kMaxFrameSpots)), prior);
  search.testTranslations();
  if (!search.hasCompleteMatch()) search.testScales();
  return search.selectMatch();
}

}  // namespace gazewright::tracker
