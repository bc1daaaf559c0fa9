#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/evaluation/analysis.h"
#include "analysis/statistics/bootstrap.h"

// Distributions of eye movements, and summaries of responses.
namespace gazewright::analysis {

struct Histograms {
  struct Group {
    ViewerGroup viewers;
    std::vector<std::size_t> counts;  // Per bin, up to the last nonempty one.
    std::size_t total_count = 0;

    [[nodiscard]] double getFraction(std::size_t bin) const {
      return static_cast<double>(counts[bin]) / static_cast<double>(total_count);
    }
  };

  int bin_width = 1;          // The first bin starts at 0.
  int max_bin_count = 1;      // The last possible bin has no upper limit.
  std::vector<Group> groups;  // The subjects, then each model. Omits a group without values.
};

// In degrees. Omits saccades across a tracking loss or outside the image.
[[nodiscard]] Histograms computeSaccadeHistograms(const Analysis& analysis);
// In milliseconds. Omits truncated fixations.
[[nodiscard]] Histograms computeDurationHistograms(const Analysis& analysis);

struct FixationsByTrial {
  // The fixation count by the trial's 1-based position in its session, without practice trials.
  std::map<std::ptrdiff_t, Estimate> by_position;
  bool is_simulated = false;
};

[[nodiscard]] FixationsByTrial computeFixationsByTrial(const Analysis& analysis);

struct DetectionResults {
  struct Entry {
    std::optional<Change> change;  // nullopt for a custom task's signal that has no kind of change.
    Estimate rate;                 // For Change::None, the false alarm rate.
    Estimate rt_ms;                // Of the detections.
  };

  std::vector<Entry> by_change;
  bool is_simulated = false;
};

[[nodiscard]] inline std::string_view getChangeName(std::optional<Change> change) {
  return change ? kChanges[*change] : "signal";
}

[[nodiscard]] DetectionResults computeDetectionResults(const Analysis& analysis);

}  // namespace gazewright::analysis
