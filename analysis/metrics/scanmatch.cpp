#include "analysis/metrics/scanmatch.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace gazewright::analysis {
namespace {

constexpr Size kBins{16, 12};
constexpr double kThresholdBins = 3.5;
constexpr double kSymbolMs = 50;
constexpr double kMaxSymbols = 3'600'000 / kSymbolMs;

// One fixation: the symbols in [`first`, `end`), which all have the same bin.
struct SymbolRun {
  Point bin;
  std::size_t first = 0;
  std::size_t end = 0;
};

std::vector<SymbolRun> encodeSymbolRuns(std::span<const Fixation> path, Size image_px, ScanMatchTiming timing) {
  const auto compute_bin = [](double position_px, int size_px, int bin_count) {
    return std::floor(std::floor(std::clamp(position_px, 0.0, size_px - 1.0)) * bin_count / size_px);
  };
  std::vector<SymbolRun> runs;
  runs.reserve(path.size());
  std::size_t symbol_count = 0;
  for (const Fixation& fixation : path) {
    if (timing == ScanMatchTiming::WithDuration && !fixation.duration_ms) return {};
    // Rounds half to even.
    const double repeat_count =
        timing == ScanMatchTiming::OrderOnly ? 1 : std::nearbyint(*fixation.duration_ms / kSymbolMs);
    if (static_cast<double>(symbol_count) + repeat_count > kMaxSymbols) return {};
    if (repeat_count < 1) continue;
    runs.push_back({{compute_bin(fixation.position_px.x, image_px.width, kBins.width),
                     compute_bin(fixation.position_px.y, image_px.height, kBins.height)},
                    symbol_count,
                    symbol_count + static_cast<std::size_t>(repeat_count)});
    symbol_count = runs.back().end;
  }
  return runs;
}

// The Needleman-Wunsch matrix. Without a gap penalty each row is non-decreasing, and only columns within the threshold
// of the row's bin can increase it. The rows of one run share those columns, and only those are computed.
class Alignment {
 public:
  explicit Alignment(std::vector<SymbolRun> columns)
      : columns_(std::move(columns)), scores_(columns_.back().end + 1), active_entries_(scores_.size()) {}

  void addRun(const SymbolRun& rows) {
    const std::span<Entry> active_entries = computeFirstRow(rows.bin);
    if (active_entries.empty()) return;
    std::size_t remaining_rows = rows.end - rows.first - 1;
    for (; remaining_rows >= 3; remaining_rows -= 3) computeNextRows<3>(active_entries);
    for (; remaining_rows > 0; --remaining_rows) computeNextRows<1>(active_entries);
    for (const Entry& entry : active_entries) scores_[entry.column] = entry.score;
    double running_max = 0;
    for (double& score : std::span(scores_).subspan(active_entries.front().column))
      score = running_max = std::max(running_max, score);
  }
  [[nodiscard]] double getScore() const { return scores_.back(); }

 private:
  struct Entry {
    std::size_t column = 0;
    double gain = 0;
    double score = 0;
  };

  std::span<Entry> computeFirstRow(Point bin) {
    std::size_t count = 0;
    double running_max = 0;
    for (const SymbolRun& run : columns_) {
      const double squared_distance = squaredNorm(bin - run.bin);
      if (squared_distance >= square(kThresholdBins)) continue;
      const double gain = kThresholdBins - std::sqrt(squared_distance);
      for (std::size_t j = run.first; j < run.end; ++j) {
        running_max = std::max(running_max, std::max(scores_[j + 1], scores_[j] + gain));
        active_entries_[count++] = {j + 1, gain, running_max};
      }
    }
    return std::span(active_entries_).first(count);
  }

  // The first row already accounts for the inactive columns.
  template <int kRows>
  static void computeNextRows(std::span<Entry> active_entries) {
    std::array<double, kRows + 1> left{};
    for (Entry& entry : active_entries) {
      double above = entry.score;
      for (int row = 0; row < kRows; ++row) {
        const double diagonal = std::exchange(left[row], above);
        above = std::max(std::max(above, diagonal + entry.gain), left[row + 1]);
      }
      entry.score = left[kRows] = above;
    }
  }

  std::vector<SymbolRun> columns_;
  std::vector<double> scores_;  // Indexed by the length of the column prefix.
  std::vector<Entry> active_entries_;
};

}  // namespace

std::optional<double> computeScanMatch(std::span<const Fixation> a, std::span<const Fixation> b, Size image_px,
                                       ScanMatchTiming timing) {
  const std::vector<SymbolRun> rows = encodeSymbolRuns(a, image_px, timing);
  std::vector<SymbolRun> columns = encodeSymbolRuns(b, image_px, timing);
  if (rows.empty() || columns.empty()) return std::nullopt;
  const auto max_length = static_cast<double>(std::max(rows.back().end, columns.back().end));
  Alignment alignment(std::move(columns));
  for (const SymbolRun& run : rows) alignment.addRun(run);
  return alignment.getScore() / (kThresholdBins * max_length);
}

}  // namespace gazewright::analysis
