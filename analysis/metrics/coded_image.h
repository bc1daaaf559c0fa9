#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/metrics/markov_path.h"

namespace gazewright::analysis {

// A scanpath with the precomputed data that the metrics need.
struct CodedPath {
  Scanpath path;
  std::vector<Visit> visits;
  PerLevel<MarkovPath> markov;
};

// An image's Markov states, and its subjects' scanpaths coded by those states.
class CodedImage {
 public:
  // A model may use up to this multiple of a subject's fixation count to match their visit count.
  static constexpr std::size_t kMaxFixationRatio = 5;

  explicit CodedImage(const ViewedImage& image);

  [[nodiscard]] const ViewedImage& getImage() const { return *image_; }
  [[nodiscard]] const PerLevel<States>& getStates() const { return states_; }
  [[nodiscard]] const States& getPooledObjectStates() const { return pooled_object_states_; }
  [[nodiscard]] const std::vector<CodedPath>& getSubjectPaths() const { return subject_paths_; }

  // Returns the source of an element of getSubjectPaths(), or null for a model's scanpath.
  [[nodiscard]] const ScanpathSource* findSource(const CodedPath& coded) const {
    return coded.path.kind == ViewerKind::Model ? nullptr : &image_->sources[&coded - subject_paths_.data()];
  }

  [[nodiscard]] CodedPath encodeScanpath(Scanpath path) const;

  // Returns the prefix of `model_sample` that has as many visits as `subject`, since MPD depends strongly on length.
  // Returns nullopt if that needs more than `kMaxFixationRatio` times the subject's fixation count.
  [[nodiscard]] std::optional<CodedPath> truncateToMatchVisits(const CodedPath& model_sample,
                                                               const CodedPath& subject) const;
  // Returns the prefix of `model_sample` that has the subjects' median visit count (fixation count, without AOIs), or
  // seven fixations if there are no subjects. Tables and views that are not about one subject use it as the model's
  // scanpath.
  [[nodiscard]] CodedPath truncateToTypicalLength(const CodedPath& model_sample) const;
  [[nodiscard]] CodedPath truncateToFixations(const CodedPath& model_sample, std::size_t fixation_count) const;

 private:
  [[nodiscard]] CodedPath attachMarkovPaths(CodedPath coded) const;

  const ViewedImage* image_;
  PerLevel<States> states_;
  States pooled_object_states_;
  std::vector<CodedPath> subject_paths_;
};

}  // namespace gazewright::analysis
