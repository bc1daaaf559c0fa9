#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/evaluation/analysis.h"
#include "analysis/metrics/metric.h"
#include "analysis/statistics/labelled_matrix.h"

// Pairwise comparison of scanpaths.
namespace gazewright::analysis {

// The values of a metric on one image, for each subject's scanpath against every other subject's and every model's.
class PairwiseMetricValues {
 public:
  PairwiseMetricValues(const Analysis& analysis, std::size_t image_index, const Metric& metric);

  // Calls visit(a, b, values) for each subject path a; b ranges over the other subjects' paths, then the models.
  void forEachPair(auto&& visit) const {
    for (std::size_t a = 0; a < image_->coded.getSubjectPaths().size(); ++a) {
      for (std::size_t b = 0; b < getColumnCount(); ++b) {
        if (isPair(a, b)) visit(a, b, getValues(a, b));
      }
    }
  }
  [[nodiscard]] const Metric::Values& getValues(std::size_t a, std::size_t b) const {
    return values_[a * getColumnCount() + b];
  }
  [[nodiscard]] const CodedPath& getPath(std::size_t index) const;
  [[nodiscard]] std::size_t getColumnCount() const {
    return image_->coded.getSubjectPaths().size() + image_->model_samples.size();
  }

 private:
  [[nodiscard]] bool isPair(std::size_t a, std::size_t b) const {
    return getPath(a).path.getSubject() != getPath(b).path.getSubject();
  }

  const Analysis::Image* image_;
  std::vector<Metric::Values> values_;
};

// Returns the scanpath of `model` to compare with `subject`, as `length` specifies. `model_sample` is the model's
// sampled scanpath. Returns nullopt if the length cannot be matched.
[[nodiscard]] std::optional<CodedPath> makeComparableModelPath(const Analysis& analysis, std::size_t image_index,
                                                               const Model& model, const CodedPath& model_sample,
                                                               const CodedPath& subject, Metric::ModelLength length);

// The comparison of two viewers on one image, with the same values as `compare`. A model is always b.
struct PairReport {
  struct Value {
    const MetricPart* part = nullptr;
    std::optional<double> value;
    std::optional<double> chance_uniform;  // Both chance levels are nullopt unless the metric is an MPD.
    std::optional<double> chance_shuffled;
  };

  Scanpath a;
  Scanpath b_for_sp;
  std::vector<bool> is_matched;  // Per fixation of a: whether one of b's is within the Sp radius.
  std::vector<Value> values;     // Per metric part.

  [[nodiscard]] Table toTable() const;
};

// Returns nullopt unless both `a` and `b` have a scanpath on the image and at least one is a subject.
[[nodiscard]] std::optional<PairReport> comparePair(const Analysis& analysis, std::size_t image_index,
                                                    std::string_view a, std::string_view b);

// Returns a row per subject and a column per subject and model. Cells hold the value on `image_index`, or the mean over
// all images if that is nullopt.
[[nodiscard]] LabelledMatrix computeSimilarityMatrix(const Analysis& analysis, const MetricPart& part,
                                                     std::optional<std::size_t> image_index,
                                                     const Progress& progress = {});

// Lists the models that were fitted to `image_index`, or to any image if that is nullopt. Returns "" if there are none.
[[nodiscard]] std::string formatFittedWarning(const Analysis& analysis, std::optional<std::size_t> image_index);

// Returns `formatFittedWarning` plus, for Sp, a warning that models and subjects have different point counts.
[[nodiscard]] std::string formatMatrixWarning(const Analysis& analysis, const MetricPart& part,
                                              std::optional<std::size_t> image_index);

// Returns the random surrogates of `path` that give its chance-level MPD.
[[nodiscard]] PerLevel<ChanceLevels> computePathChanceLevels(const Analysis& analysis, std::size_t image_index,
                                                             const CodedPath& path);

}  // namespace gazewright::analysis
