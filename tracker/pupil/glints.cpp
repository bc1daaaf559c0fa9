#include "tracker/pupil/glints.h"

#include <opencv2/core.hpp>
#include <optional>
#include <ranges>

#include "tracker/pupil/spot_contrast.h"
#include "tracker/pupil/spot_outline.h"

namespace gazewright::tracker {
namespace {

constexpr double kMinContrast = 24;
// Relative to the best spot. The light sources have similar intensities, so a much dimmer spot is iris or skin texture.
constexpr double kMinScoreRatio = 0.2;
constexpr double kMinIntensityRatio = 0.7;
constexpr double kSearchDiameters = 2.2;
constexpr std::size_t kMaxSpotsRanked = 300;
constexpr std::size_t kMaxSpotsFitted = 24;

struct SpotCandidate {
  cv::Point pixel;
  int contrast = 0;
  int neighbour_offset_px = 0;  // The offset at which `contrast` was measured.
  double score = 0;

  [[nodiscard]] Point getPosition() const { return {static_cast<double>(pixel.x), static_cast<double>(pixel.y)}; }
};

// Appends to `spots` the peak of each run of adjacent `pixels`, whose x counts from `row_origin`.
void addRunPeaks(std::span<const SpotPixel> pixels, cv::Point row_origin, int neighbour_offset_px,
                 std::vector<SpotCandidate>& spots) {
  const auto is_adjacent = [](const SpotPixel& left, const SpotPixel& right) { return left.x + 1 == right.x; };
  for (const auto run : pixels | std::views::chunk_by(is_adjacent)) {
    const SpotPixel peak = std::ranges::max(run, {}, &SpotPixel::contrast);
    spots.push_back({row_origin + cv::Point(peak.x, 0), peak.contrast, neighbour_offset_px});
  }
}

// The short offset separates adjacent glints, and the long one detects wide or defocused glints. The rows are scanned
// outwards from the pupil, so that the best score so far excludes most of the skin and lashes.
std::vector<SpotCandidate> findSpotsNearPupil(const GreyImage& frame, const EllipseMatrix& pupil) {
  const double diameter = pupil.getMajorAxis();
  const int short_offset_px = std::clamp(cvRound(0.5 + 0.07 * diameter), 3, 10);
  const int long_offset_px = 2 * short_offset_px - 1;
  const int radius = cvRound(kSearchDiameters * diameter);
  const cv::Point centre(cvRound(pupil.centre.x), cvRound(pupil.centre.y));
  const cv::Rect box = cv::Rect(centre.x - radius, centre.y - radius, 2 * radius + 1, 2 * radius + 1) &
                       cv::Rect(0, 0, frame.cols, frame.rows);
  if (box.empty()) return {};
  const cv::Rect readable_box(long_offset_px, long_offset_px, frame.cols - 2 * long_offset_px - kSpotBlockPx,
                              frame.rows - 2 * long_offset_px);
  GreyImage region = frame(box);
  if ((box & readable_box) != box) {
    GreyImage padded;
    cv::copyMakeBorder(region, padded, long_offset_px, long_offset_px, long_offset_px, long_offset_px + kSpotBlockPx,
                       cv::BORDER_CONSTANT, 255);
    region = padded({{long_offset_px, long_offset_px}, box.size()});
  }
  // A spot's score is its contrast divided by this.
  const auto compute_penalty = [&, falloff = 1 / square(1.5 * diameter)](Point position, int neighbour_offset_px) {
    return (neighbour_offset_px == short_offset_px ? 1 : 1 / 0.6) *
           (1 + squaredNorm(position - pupil.centre) * falloff);
  };
  std::vector<SpotCandidate> spots;
  std::vector<SpotPixel> pixels(box.width);
  double best_score = 0;
  for (int step = 0; step <= 2 * radius; ++step) {
    const int y = centre.y + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
    if (y < box.y || y >= box.y + box.height) continue;
    for (const int neighbour_offset_px : {short_offset_px, long_offset_px}) {
      if (neighbour_offset_px == long_offset_px && y % 2 != 0) continue;  // A wide glint covers several rows.
      const double min_penalty = compute_penalty({pupil.centre.x, static_cast<double>(y)}, neighbour_offset_px);
      // No score exceeds its pixel's intensity, so the best spot is at least as bright as `best_score`.
      const SpotCriteria criteria{.neighbour_offset_px = neighbour_offset_px,
                                  .min_contrast = static_cast<uchar>(
                                      std::clamp(kMinScoreRatio * best_score * min_penalty, kMinContrast, 255.0)),
                                  .min_intensity = static_cast<uchar>(kMinIntensityRatio * best_score)};
      const std::size_t first_index = spots.size();
      addRunPeaks(findSpotPixels({region[y - box.y], static_cast<std::size_t>(box.width)},
                                 static_cast<std::ptrdiff_t>(region.step), criteria, pixels),
                  {box.x, y}, neighbour_offset_px, spots);
      for (SpotCandidate& spot : std::span(spots).subspan(first_index)) {
        spot.score = spot.contrast / compute_penalty(spot.getPosition(), neighbour_offset_px);
        best_score = std::max(best_score, spot.score);
      }
    }
  }
  return spots;
}

}  // namespace

std::vector<Point> findGlints(const GreyImage& frame, const EllipseMatrix& pupil) {
  std::vector<SpotCandidate> spots = findSpotsNearPupil(frame, pupil);
  if (spots.empty()) return {};
  const SpotCandidate best_spot = std::ranges::max(spots, {}, &SpotCandidate::score);
  std::erase_if(spots, [&](const SpotCandidate& spot) {
    return spot.score < kMinScoreRatio * best_spot.score ||
           frame(spot.pixel) < kMinIntensityRatio * frame(best_spot.pixel);
  });
  const auto ranked_end = spots.begin() + static_cast<std::ptrdiff_t>(std::min(spots.size(), kMaxSpotsRanked));
  std::ranges::nth_element(spots, ranked_end, std::greater(), &SpotCandidate::score);
  std::ranges::sort(spots.begin(), ranked_end, std::greater(), &SpotCandidate::score);

  std::vector<RoundSpot> visited_spots;  // Includes non-circular spots, so that each is fitted only once.
  std::vector<Point> glints;
  const auto is_visited = [&](Point point) {
    return std::ranges::any_of(visited_spots, [&](const RoundSpot& spot) {
      return squaredNorm(spot.centre - point) < square(spot.radius_px + 1);
    });
  };
  for (auto spot = spots.begin(); spot != ranked_end && glints.size() < kMaxGlints; ++spot) {
    if (visited_spots.size() == kMaxSpotsFitted) break;
    const Point start = spot->getPosition();
    if (is_visited(start)) continue;
    const float level = frame(spot->pixel) - 0.45F * spot->contrast;
    const std::optional<RoundSpot> round_spot = fitRoundSpot(frame, start, level, 2 * spot->neighbour_offset_px);
    if (round_spot && !is_visited(round_spot->centre)) glints.push_back(round_spot->centre);
    visited_spots.push_back(round_spot.value_or(RoundSpot{start, 0.5}));
  }
  return glints;
}

}  // namespace gazewright::tracker
