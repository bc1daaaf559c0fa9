#include "analysis/models/common/density/oculomotor_bias.h"

#include <numeric>
#include <opencv2/imgproc.hpp>
#include <ranges>
#include <utility>

namespace gazewright::analysis {
namespace {

constexpr double kReturnRadiusDeg = 1.5;
constexpr int kMaxReturnLag = 7;
constexpr int kNeverVisited = -1;

int getAmplitudeBin(double amplitude_deg) {
  return static_cast<int>(std::ranges::upper_bound(kAmplitudeEdgesDeg, amplitude_deg) - kAmplitudeEdgesDeg.begin());
}

int getDirectionBin(Point saccade) {
  return (cvRound(toDegrees(std::atan2(saccade.y, saccade.x)) * kDirectionBinCount / 360) + kDirectionBinCount) %
         kDirectionBinCount;
}

int getDirectionChangeBin(int direction, int previous_bin) {
  return std::min(std::abs(direction - previous_bin), kDirectionBinCount - std::abs(direction - previous_bin));
}

int getReturnLagBin(int fixation_index, int last_visit_index) {
  const int lag = fixation_index - last_visit_index;
  return last_visit_index == kNeverVisited ? 0 : lag >= kMaxReturnLag ? 4 : std::min(lag, 3);
}

// Returns the product of all factors except the return lag's, for each combined amplitude and direction bin.
std::array<float, kAmplitudeBinCount * kDirectionBinCount> computeOffsetFactors(const BinValues& factors,
                                                                                std::optional<int> previous_direction) {
  std::array<float, kAmplitudeBinCount * kDirectionBinCount> products{};
  for (int offset_bin = 0; offset_bin < std::ssize(products); ++offset_bin) {
    const auto [amplitude_bin, direction] = std::div(offset_bin, kDirectionBinCount);
    products[offset_bin] =
        !previous_direction
            ? getFeatureBins(factors, SaccadeFeature::FirstAmplitude)[amplitude_bin]
            : getFeatureBins(factors, SaccadeFeature::Amplitude)[amplitude_bin] *
                  getFeatureBins(factors, SaccadeFeature::Direction)[direction] *
                  getFeatureBins(
                      factors, SaccadeFeature::DirectionChange)[getDirectionChangeBin(direction, *previous_direction)];
  }
  return products;
}

// Returns the index at which the cumulative sum of `weights` exceeds `remaining_weight`, and subtracts the preceding
// weights from `remaining_weight`.
int findWeightedIndex(std::span<const float> weights, double& remaining_weight) {
  int index = 0;
  while (index + 1 < std::ssize(weights) && remaining_weight >= weights[index]) remaining_weight -= weights[index++];
  return index;
}

double interpolateQuantile(std::span<const double> quantiles, double probability) {
  const auto count = static_cast<double>(quantiles.size());
  const double position = std::clamp(probability * count - 0.5, 0.0, count - 1);
  const auto lower_index = static_cast<std::size_t>(std::min(position, count - 2));
  return std::lerp(quantiles[lower_index], quantiles[lower_index + 1], position - lower_index);
}

cv::Mat1f normaliseToMax(const cv::Mat1f& cells) {
  constexpr double kMinDensity = 1e-4;  // Keeps every cell reachable, and makes an all-zero map uniform.
  cv::Mat1f relative;
  cv::normalize(cells, relative, 1, 0, cv::NORM_INF);
  return cv::max(relative, kMinDensity);
}

}  // namespace

BinValues makeBinValues(double value) {
  BinValues values;
  for (auto [bins, bin_count] : std::views::zip(values, kFeatureBinCounts)) bins.assign(bin_count, value);
  return values;
}

std::array<double, 3> computeDurationTerms(double relative_density, bool is_first) {
  return {1, is_first ? 1.0 : 0.0, std::sqrt(std::clamp(relative_density, 0.0, 1.0))};
}

void appendTimedFixation(std::vector<Fixation>& path, Point start_px, Point target_px, double relative_density,
                         double px_per_degree, const OculomotorBias& bias, Random& random) {
  const Fixation previous = path.empty() ? Fixation{start_px, 0, 0} : path.back();
  const double saccade_ms = 21 + 2.2 * distance(previous.position_px, target_px) / px_per_degree;  // The main sequence.
  const std::array terms = computeDurationTerms(relative_density, path.empty());
  const double mean = std::inner_product(terms.begin(), terms.end(), bias.log_duration_coefficients.begin(), 0.0);
  path.push_back({target_px, previous.onset_ms.value() + previous.duration_ms.value() + saccade_ms,
                  std::exp(mean + interpolateQuantile(bias.log_duration_quantiles, random.sampleUniform()))});
}

ScanpathSampler::ScanpathSampler(const FixationDensity& fixation_density, double px_per_degree)
    : px_per_degree_(px_per_degree) {
  constexpr double kCellsPerDegree = 2;
  constexpr double kMaxCells = 16'000;
  const Size size = fixation_density.density.image_px;
  const double max_cells_per_degree = px_per_degree * std::sqrt(kMaxCells / size.width / size.height);
  const cv::Size grid = computeGridSize(size, px_per_degree, std::min(kCellsPerDegree, max_cells_per_degree));
  density_ = {normaliseToMax(fixation_density.density.resampleToGrid(grid).cells), size};
  const auto compute_log_density = [&](const cv::Mat1f& cells) {
    constexpr double kSurroundSdDeg = 2.5;
    LogDensity log_density;
    cv::log(cells, log_density.centre);
    cv::GaussianBlur(cells, log_density.surround, {},
                     std::min<double>(kSurroundSdDeg * px_per_degree / density_.getCellSizePx().x, grid.width), 0,
                     cv::BORDER_REPLICATE);
    cv::log(log_density.surround, log_density.surround);
    return log_density;
  };
  log_density_ = compute_log_density(density_.cells);
  early_log_density_ = compute_log_density(normaliseToMax(fixation_density.early_density.resampleToGrid(grid).cells));
  offset_bins_.create(2 * grid.height - 1, 2 * grid.width - 1);
  const Point cell_deg = density_.getCellSizePx() / px_per_degree;
  for (int y = 0; y < offset_bins_.rows; ++y) {
    for (int x = 0; x < offset_bins_.cols; ++x) {
      const Point saccade{(x + 1 - grid.width) * cell_deg.x, (y + 1 - grid.height) * cell_deg.y};
      offset_bins_(y, x) = getAmplitudeBin(norm(saccade)) * kDirectionBinCount + getDirectionBin(saccade);
    }
  }
}

std::vector<Fixation> ScanpathSampler::sampleScanpath(const OculomotorBias& bias, std::size_t count,
                                                      Random random) const {
  const Point cell_px = density_.getCellSizePx();
  std::vector<Fixation> path;
  std::vector<cv::Point> visited;
  cv::Mat1i last_visit(density_.cells.size(), kNeverVisited);
  cv::Mat1f return_factors(density_.cells.size(), getFeatureBins(bias.factors, SaccadeFeature::ReturnLag)[0]);
  cv::Mat1f weights(density_.cells.size());
  std::vector<float> row_sums(weights.rows);
  Point gaze_px = density_.image_px.getCentre();
  std::optional<int> previous_direction;
  cv::Mat1f target_weights;
  for (int index = 0; std::cmp_less(index, count); ++index) {
    const auto offset_factors = computeOffsetFactors(bias.factors, previous_direction);
    if (index == 0 || index == kEarlyFixationCount) {
      const auto& [centre, surround] = index == 0 ? early_log_density_ : log_density_;
      cv::exp((centre - bias.surround_weight * surround) * bias.sharpness, target_weights);
    }
    const cv::Point start = density_.findCell(gaze_px);
    for (int y = 0; y < weights.rows; ++y) {
      const uchar* offset_bins = &offset_bins_(y - start.y + weights.rows - 1, weights.cols - 1 - start.x);
      const std::span row(weights[y], weights.cols);
      for (int x = 0; x < weights.cols; ++x)
        row[x] = target_weights(y, x) * return_factors(y, x) * offset_factors[offset_bins[x]];
      row_sums[y] = std::reduce(row.begin(), row.end());
    }
    double remaining_weight = random.sampleUniform() * std::reduce(row_sums.begin(), row_sums.end(), 0.0);
    const int y = findWeightedIndex(row_sums, remaining_weight);
    const cv::Point target_cell =
        visited.emplace_back(findWeightedIndex(std::span(weights[y], weights.cols), remaining_weight), y);

    const Point target_px = density_.getCellCentre(target_cell) + Point{random.sampleUniform(-0.49, 0.49) * cell_px.x,
                                                                        random.sampleUniform(-0.49, 0.49) * cell_px.y};
    appendTimedFixation(path, gaze_px, target_px, getRelativeDensity(target_px), px_per_degree_, bias, random);
    previous_direction = getDirectionBin(target_px - gaze_px);
    gaze_px = target_px;

    // Only cells near the last kMaxReturnLag fixations change their return lag bin.
    for (int earlier_index = index; earlier_index > std::max(-1, index - kMaxReturnLag); --earlier_index) {
      density_.forEachCellWithin(visited[earlier_index], kReturnRadiusDeg * px_per_degree_, [&](cv::Point cell) {
        last_visit(cell) = std::max(last_visit(cell), earlier_index);
        return_factors(cell) =
            getFeatureBins(bias.factors, SaccadeFeature::ReturnLag)[getReturnLagBin(index + 1, last_visit(cell))];
      });
    }
  }
  return path;
}

void countSaccades(std::span<const Fixation> path, Size image_px, double px_per_degree, BinValues& counts) {
  std::optional<int> previous_direction;
  for (int index = 0; index < std::ssize(path); ++index) {
    const Point start = index == 0 ? image_px.getCentre() : path[index - 1].position_px;
    const std::optional<Point> saccade_px = findSaccade(start, path[index], image_px);
    if (!saccade_px) {
      previous_direction.reset();
      continue;
    }
    const int direction = getDirectionBin(*saccade_px);
    const std::optional<int> previous_bin = std::exchange(previous_direction, direction);
    const SaccadeFeature amplitude = index == 0 ? SaccadeFeature::FirstAmplitude : SaccadeFeature::Amplitude;
    ++getFeatureBins(counts, amplitude)[getAmplitudeBin(norm(*saccade_px) / px_per_degree)];
    if (index == 0) continue;
    ++getFeatureBins(counts, SaccadeFeature::Direction)[direction];
    if (previous_bin)
      ++getFeatureBins(counts, SaccadeFeature::DirectionChange)[getDirectionChangeBin(direction, *previous_bin)];
    int last_visit = index - 1;
    while (last_visit > kNeverVisited &&
           distance(path[last_visit].position_px, path[index].position_px) > kReturnRadiusDeg * px_per_degree) {
      --last_visit;
    }
    ++getFeatureBins(counts, SaccadeFeature::ReturnLag)[getReturnLagBin(index, last_visit)];
  }
}

}  // namespace gazewright::analysis
