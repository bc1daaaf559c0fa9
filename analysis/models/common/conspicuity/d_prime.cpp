#include "analysis/models/common/conspicuity/d_prime.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "analysis/metrics/sp.h"
#include "analysis/models/common/saliency_map.h"

namespace gazewright::analysis {
namespace {

constexpr double kBlockSideDeg = 2;

// Returns the cells that satisfy `predicate` and whose centres are in the half-open square with top left `corner_px`.
PeakRegions::CellIndices findCellsInSquare(const SaliencyMap& grid, Point corner_px, double side_px,
                                           const auto& predicate) {
  const auto find_first_cell = [&](Point position_px) {
    const auto [x, y] = cellFromPixel(position_px, grid.getCellSizePx());
    return cv::Point(std::clamp(cvCeil(x), 0, grid.cells.cols), std::clamp(cvCeil(y), 0, grid.cells.rows));
  };
  const cv::Point first = find_first_cell(corner_px);
  const cv::Point end = find_first_cell(corner_px + Point{side_px, side_px});
  PeakRegions::CellIndices cells;
  cells.reserve(cv::Rect(first, end).area());
  for (cv::Point cell = first; cell.y < end.y; ++cell.y) {
    for (cell.x = first.x; cell.x < end.x; ++cell.x) {
      if (predicate(cell)) cells.push_back(cell.y * grid.cells.cols + cell.x);
    }
  }
  return cells;
}

struct Moments {
  explicit Moments(std::span<const double> values)
      : count(static_cast<double>(values.size())), mean(std::reduce(values.begin(), values.end()) / count) {
    for (const double value : values) variance += square(value - mean);
    variance /= count - 1;
  }

  double count;
  double mean;
  double variance = 0;
};

}  // namespace

PeakRegions::PeakRegions(const SaliencyMap& grid, double px_per_degree, std::span<const Scanpath> scanpaths) {
  const double side_px = kBlockSideDeg * px_per_degree;
  std::vector<Point> corners_px;
  for (int row = 1; (row + 1) * side_px < grid.image_px.height; ++row) {
    for (int column = 1; (column + 1) * side_px < grid.image_px.width; ++column) {
      const Point corner_px{column * side_px - 0.5, row * side_px - 0.5};
      CellIndices cells = findCellsInSquare(grid, corner_px, side_px, [](cv::Point) { return true; });
      if (cells.empty()) continue;
      blocks.push_back(std::move(cells));
      corners_px.push_back(corner_px);
    }
  }
  for (const Scanpath& scanpath : scanpaths) {
    const double radius_px = kSpRadiusDeg * scanpath.px_per_degree.value_or(px_per_degree);
    PerScanpath& path = paths.emplace_back();
    path.unfixated_blocks.assign_range(std::views::iota(0UZ, blocks.size()));
    for (const Fixation& fixation : scanpath.fixations) {
      const Point centre = fixation.position_px;
      if (!grid.image_px.contains(centre)) continue;
      const auto is_in_disc = [&](Point point) { return squaredNorm(point - centre) <= square(radius_px); };
      CellIndices disc = findCellsInSquare(grid, centre - Point{radius_px, radius_px}, 2 * radius_px + 1,
                                           [&](cv::Point cell) { return is_in_disc(grid.getCellCentre(cell)); });
      if (!disc.empty()) path.discs.push_back(std::move(disc));
      std::erase_if(path.unfixated_blocks, [&](std::size_t index) {
        const auto [left, top] = corners_px[index];
        return is_in_disc({std::clamp(centre.x, left, left + side_px), std::clamp(centre.y, top, top + side_px)});
      });
    }
  }
}

ExpectedDPrime computeDPrime(std::span<const double> fixated_peaks, std::span<const double> unfixated_peaks,
                             std::vector<double>* derivatives) {
  if (fixated_peaks.size() < 2) return std::unexpected("fewer than two fixations on the image");
  if (unfixated_peaks.size() < 2) return std::unexpected("fewer than two blocks clear of the fixations and the border");
  const Moments fixated_moments(fixated_peaks);
  const Moments unfixated_moments(unfixated_peaks);
  const double variance = fixated_moments.variance + unfixated_moments.variance;
  constexpr double kRoundingTolerance = 1e-6;  // Maps are single precision.
  if (variance <= square(kRoundingTolerance * (fixated_moments.mean + unfixated_moments.mean)))
    return std::unexpected("the map's peaks are all alike");
  const double combined_sd = std::sqrt(variance);
  const double d_prime = (fixated_moments.mean - unfixated_moments.mean) / combined_sd;
  if (derivatives != nullptr) {
    derivatives->clear();
    const auto add_derivatives = [&](std::span<const double> peaks, const Moments& moments, double sign) {
      const double mean_term = sign / (moments.count * combined_sd);
      const double variance_term = d_prime / ((moments.count - 1) * variance);
      for (const double peak : peaks) derivatives->push_back(mean_term - variance_term * (peak - moments.mean));
    };
    add_derivatives(fixated_peaks, fixated_moments, 1);
    add_derivatives(unfixated_peaks, unfixated_moments, -1);
  }
  return d_prime;
}

std::vector<ExpectedDPrime> computeDPrimes(const SaliencyMap& map, const PeakRegions& regions,
                                           std::span<const PeakRegions::PerScanpath> paths) {
  CV_Assert(map.cells.isContinuous());
  const auto find_peaks = [values = map.cells[0]](std::span<const PeakRegions::CellIndices> cell_sets) {
    std::vector<double> peak_values;
    for (const PeakRegions::CellIndices& cells : cell_sets) {
      float peak = values[cells.front()];
      for (const int cell : cells) peak = std::max(peak, values[cell]);
      peak_values.push_back(peak);
    }
    return peak_values;
  };
  const std::vector<double> block_peaks = find_peaks(regions.blocks);
  std::vector<ExpectedDPrime> results;
  std::vector<double> unfixated_peaks;
  for (const PeakRegions::PerScanpath& path : paths) {
    unfixated_peaks.clear();
    for (const std::size_t index : path.unfixated_blocks) unfixated_peaks.push_back(block_peaks[index]);
    results.push_back(computeDPrime(find_peaks(path.discs), unfixated_peaks));
  }
  return results;
}

}  // namespace gazewright::analysis
