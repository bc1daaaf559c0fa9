#pragma once

#include <map>

#include "analysis/models/com/scanpath_generator.h"
#include "analysis/selection/selection.h"
#include "core/base/table.h"

namespace gazewright::analysis {

// Detection and classification accuracy of model runs, measured against the AOIs.
struct RecognitionScore {
  static constexpr std::size_t kFixationsPerRun = 40;

  std::size_t image_count = 0;
  std::size_t object_fixation_count = 0;
  std::size_t object_count = 0;
  std::size_t visited_object_count = 0;
  // Fixation counts on AOIs that have a class, keyed by {true class, predicted class}.
  std::map<std::pair<std::string, std::string>, std::size_t> confusion_counts;

  // Scores one run of `generator`, which must have been created for `image`.
  [[nodiscard]] static RecognitionScore scoreRun(const ViewedImage& image, com::ScanpathGenerator generator);
  void merge(const RecognitionScore& other);

  [[nodiscard]] double getOnObjectFraction() const {
    return 1.0 * object_fixation_count / (image_count * kFixationsPerRun);
  }
  [[nodiscard]] double getVisitedFraction() const { return 1.0 * visited_object_count / object_count; }
  // Returns the fraction misclassified or unknown, or nullopt if no fixation was on an AOI with a class.
  [[nodiscard]] std::optional<double> computeErrorRate() const;

  [[nodiscard]] Table makeSummaryTable() const;
  // A row per true class, and a column per predicted class.
  [[nodiscard]] Table makeConfusionTable(std::span<const std::string> classes) const;
};

}  // namespace gazewright::analysis
