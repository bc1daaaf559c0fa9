#include "analysis/metrics/coded_image.h"

#include "analysis/metrics/sp.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {

CodedImage::CodedImage(const ViewedImage& image)
    : image_(&image), pooled_object_states_(States::makePooledObjects(image.stimulus->aois)) {
  for (const Level level : kLevels) states_[level] = States(image.stimulus->aois, level);
  for (const Scanpath& path : image.scanpaths) subject_paths_.push_back(encodeScanpath(path));
}

CodedPath CodedImage::attachMarkovPaths(CodedPath coded) const {
  for (const Level level : kLevels) coded.markov[level].assign(coded.visits, states_[level]);
  return coded;
}

CodedPath CodedImage::encodeScanpath(Scanpath path) const {
  std::vector<Visit> visits = findVisits(*image_, path);
  return attachMarkovPaths({std::move(path), std::move(visits)});
}

CodedPath CodedImage::truncateToFixations(const CodedPath& model_sample, std::size_t fixation_count) const {
  const Scanpath& full_path = model_sample.path;
  const auto fixations = full_path.getFirstFixations(fixation_count);
  CodedPath prefix{{full_path.viewer, full_path.kind, full_path.px_per_degree, {std::from_range, fixations}}};
  for (Visit visit : model_sample.visits) {
    if (visit.first_fixation_index >= fixation_count) break;
    visit.fixation_count = std::min(visit.fixation_count, fixation_count - visit.first_fixation_index);
    prefix.visits.push_back(visit);
  }
  return attachMarkovPaths(std::move(prefix));
}

std::optional<CodedPath> CodedImage::truncateToMatchVisits(const CodedPath& model_sample,
                                                           const CodedPath& subject) const {
  if (subject.visits.empty() || model_sample.visits.size() < subject.visits.size()) return std::nullopt;
  const std::size_t fixation_count = model_sample.visits[subject.visits.size() - 1].first_fixation_index + 1;
  if (fixation_count > kMaxFixationRatio * subject.path.fixations.size()) return std::nullopt;
  return truncateToFixations(model_sample, fixation_count);
}

CodedPath CodedImage::truncateToTypicalLength(const CodedPath& model_sample) const {
  const bool has_aois = !image_->stimulus->aois.empty();
  std::vector<double> lengths;
  for (const CodedPath& subject : subject_paths_) {
    if (subject.visits.empty()) continue;
    lengths.push_back(static_cast<double>(has_aois ? subject.visits.size() : subject.path.fixations.size()));
  }
  if (lengths.empty() || model_sample.visits.empty()) return truncateToFixations(model_sample, kSpPointCount);
  if (!has_aois) return truncateToFixations(model_sample, std::lround(computeMedian(lengths)));
  const std::size_t visit_count =
      std::min<std::size_t>(std::lround(computeMedian(lengths)), model_sample.visits.size());
  return truncateToFixations(model_sample, model_sample.visits[visit_count - 1].first_fixation_index + 1);
}

}  // namespace gazewright::analysis
