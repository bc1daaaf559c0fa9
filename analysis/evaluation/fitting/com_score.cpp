#include "analysis/evaluation/fitting/com_score.h"

#include "analysis/aoi/visits.h"
#include "core/base/containers.h"

namespace gazewright::analysis {
namespace {

struct ClassificationCounts {
  std::size_t total = 0;
  std::size_t misclassified = 0;
  std::size_t unknown = 0;
};

ClassificationCounts countClassifications(const RecognitionScore& score) {
  ClassificationCounts counts;
  for (const auto& [names, count] : score.confusion_counts) {
    counts.total += count;
    if (names.second != names.first)
      (names.second == com::kUnknownClass ? counts.unknown : counts.misclassified) += count;
  }
  return counts;
}

}  // namespace

RecognitionScore RecognitionScore::scoreRun(const ViewedImage& image, com::ScanpathGenerator generator) {
  Scanpath path{.px_per_degree = image.px_per_degree};
  std::vector<std::string> names;
  while (names.size() < kFixationsPerRun) {
    const com::SaccadeResult saccade = generator.executeSaccade();
    path.fixations.push_back({generator.getRetina().toImagePx(saccade.getFixationPx())});
    names.push_back(saccade.recognition.class_name);
  }
  const std::vector<Aoi>& aois = image.stimulus->aois;
  RecognitionScore score{.image_count = 1, .object_count = aois.size()};
  std::set<std::size_t> visited;
  for (const Visit& visit : findVisits(image, path)) {
    if (visit.object_index == aois.size()) continue;
    visited.insert(visit.object_index);
    score.object_fixation_count += visit.fixation_count;
    const std::string& true_class = aois[visit.object_index].object_class;
    for (std::size_t i = 0; i < visit.fixation_count && !true_class.empty(); ++i) {
      ++score.confusion_counts[{true_class, names[visit.first_fixation_index + i]}];
    }
  }
  score.visited_object_count = visited.size();
  return score;
}

void RecognitionScore::merge(const RecognitionScore& other) {
  image_count += other.image_count;
  object_fixation_count += other.object_fixation_count;
  object_count += other.object_count;
  visited_object_count += other.visited_object_count;
  for (const auto& [names, count] : other.confusion_counts) confusion_counts[names] += count;
}

std::optional<double> RecognitionScore::computeErrorRate() const {
  const ClassificationCounts counts = countClassifications(*this);
  return counts.total == 0 ? std::nullopt : std::optional(1.0 * (counts.misclassified + counts.unknown) / counts.total);
}

Table RecognitionScore::makeSummaryTable() const {
  const ClassificationCounts counts = countClassifications(*this);
  Table table({"model", "images_left_out", "fixations", "on_object_share", "objects_visited_share", "on_classes",
               "misnamed", "unknown", "error_share"});
  table.addRow({"com", image_count, image_count * kFixationsPerRun, getOnObjectFraction(), getVisitedFraction(),
                counts.total, counts.misclassified, counts.unknown, computeErrorRate()});
  return table;
}

Table RecognitionScore::makeConfusionTable(std::span<const std::string> classes) const {
  std::vector<std::string> names(classes.begin(), classes.end());
  for (const auto& [pair, count] : confusion_counts) {
    if (pair.second != com::kUnknownClass)
      appendIfAbsent(names, pair.second);  // Group names, if recognition is disabled.
  }
  appendIfAbsent(names, std::string(com::kUnknownClass));
  Table table(appendColumns({"class"}, names));
  for (const std::string& true_class : classes) {
    std::vector<Cell>& row = table.rows.emplace_back(1, Cell(true_class));
    for (const std::string& name : names) {
      const auto entry = confusion_counts.find({true_class, name});
      row.emplace_back(entry == confusion_counts.end() ? 0 : entry->second);
    }
  }
  return table;
}

}  // namespace gazewright::analysis
