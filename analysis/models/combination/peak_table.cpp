#include "analysis/models/combination/peak_table.h"

#include <Eigen/Core>

#include "core/base/random.h"

namespace gazewright::analysis {
namespace {

constexpr int kProbeCount = 48;
using Vector = Eigen::Matrix<float, kMapCount, 1>;
using Probes = Eigen::Matrix<float, kProbeCount, kMapCount>;

// Returns each single map, equal weights, and random sparse mixtures that resemble fitted ones.
Probes makeProbes() {
  Probes probes = Probes::Identity();
  probes.row(kMapCount).setOnes();
  Random random(1);
  for (int row = kMapCount + 1; row < kProbeCount; ++row) {
    for (int term_index = 0; term_index < 2 + row % 4; ++term_index) {
      probes(row, static_cast<int>(random.sampleIndex(kMapCount))) += static_cast<float>(random.sampleUniform(0.3, 1));
    }
  }
  return probes;
}

// `heights` has a row per probe and a column per cell.
PeakRegions::CellIndices findProbePeaks(const Eigen::MatrixXf& heights, const PeakRegions::CellIndices& cells) {
  std::array<float, kProbeCount> max_heights{};
  std::array<int, kProbeCount> peak_cells{};
  peak_cells.fill(cells.front());
  for (const int cell : cells) {
    const float* values = heights.col(cell).data();
#pragma GCC unroll 1  // Full unrolling prevents vectorisation.
    for (int probe = 0; probe < kProbeCount; ++probe) {
      peak_cells[probe] += (cell - peak_cells[probe]) & -static_cast<int>(values[probe] > max_heights[probe]);
      max_heights[probe] = std::max(max_heights[probe], values[probe]);
    }
  }
  std::ranges::sort(peak_cells);
  return {peak_cells.begin(), std::unique(peak_cells.begin(), peak_cells.end())};
}

}  // namespace

void DPrimeSum::merge(const DPrimeSum& other) {
  sum += other.sum;
  count += other.count;
  for (int index = 0; index < kMapCount; ++index) gradient[index] += other.gradient[index];
  if (!other.reason.empty()) reason = other.reason;
}

PeakTable::PeakTable(const ConspicuityMaps& maps, const PeakRegions& regions) : block_count_(regions.blocks.size()) {
  static const Eigen::MatrixXf probes = makeProbes();
  const Eigen::Map<const Eigen::MatrixXf> by_cell(maps.getStack()[0], maps.getStack().cols, kMapCount);
  const Eigen::MatrixXf heights = probes * by_cell.transpose();
  const auto add_region = [&](const PeakRegions::CellIndices& region) {
    for (const int cell : findProbePeaks(heights, region)) {
      Eigen::Map<Vector>(cells_.emplace_back().data()) = by_cell.row(cell);
    }
    region_starts_.push_back(cells_.size());
  };
  std::ranges::for_each(regions.blocks, add_region);
  for (const PeakRegions::PerScanpath& path : regions.paths) {
    paths_.push_back({region_starts_.size() - 1, path.discs.size(), path.unfixated_blocks});
    std::ranges::for_each(path.discs, add_region);
  }
  cells_.shrink_to_fit();
}

DPrimeSum PeakTable::computeDPrimeSum(const MapWeights& weights, std::optional<std::size_t> scanpath_index) const {
  using Doubles = Eigen::Matrix<double, kMapCount, 1>;
  const Vector mixture = Eigen::Map<const Doubles>(weights.data()).cast<float>();
  const auto get_cell_values = [&](std::size_t cell) { return Eigen::Map<const Vector>(cells_[cell].data()); };
  // A peak is linear in the weights while its cell stays the same, so its gradient is that cell's map values.
  struct Peak {
    float height = -1;
    std::size_t cell = 0;
    double derivative = 0;
  };
  const auto find_peaks = [&](std::size_t first_region, std::size_t count) {
    std::vector<Peak> peaks(count);
    for (std::size_t i = 0; i < count; ++i) {
      float max_height = -1;
      std::size_t peak_cell = 0;
      for (std::size_t cell = region_starts_[first_region + i]; cell < region_starts_[first_region + i + 1]; ++cell) {
        const float height = mixture.dot(get_cell_values(cell));
        peak_cell = height > max_height ? cell : peak_cell;
        max_height = std::max(max_height, height);
      }
      peaks[i] = {max_height, peak_cell};
    }
    return peaks;
  };

  DPrimeSum total;
  Vector gradient = Vector::Zero();
  std::vector<Peak> blocks = find_peaks(0, block_count_);
  std::vector<double> fixated_peaks;
  std::vector<double> unfixated_peaks;
  std::vector<double> derivatives;
  for (const ScanpathRegions& path :
       scanpath_index ? std::span(paths_).subspan(*scanpath_index, 1) : std::span(paths_)) {
    const std::vector<Peak> discs = find_peaks(path.first_disc_index, path.disc_count);
    fixated_peaks.resize(discs.size());
    unfixated_peaks.resize(path.unfixated_blocks.size());
    std::ranges::transform(discs, fixated_peaks.begin(), &Peak::height);
    std::ranges::transform(path.unfixated_blocks, unfixated_peaks.begin(),
                           [&](std::size_t index) { return blocks[index].height; });
    const ExpectedDPrime d_prime = computeDPrime(fixated_peaks, unfixated_peaks, &derivatives);
    total.merge({.sum = d_prime.value_or(0), .count = d_prime ? 1U : 0U, .reason = d_prime.error_or("")});
    if (!d_prime) continue;
    auto derivative = derivatives.begin();
    for (const Peak& disc : discs) gradient += static_cast<float>(*derivative++) * get_cell_values(disc.cell);
    for (const std::size_t index : path.unfixated_blocks) blocks[index].derivative += *derivative++;
  }
  for (const Peak& block : blocks) gradient += static_cast<float>(block.derivative) * get_cell_values(block.cell);
  std::ranges::copy(gradient, total.gradient.begin());
  return total;
}

}  // namespace gazewright::analysis
