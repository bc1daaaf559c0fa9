#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/evaluation/analysis.h"
#include "analysis/metrics/metric.h"
#include "analysis/statistics/bootstrap.h"

namespace gazewright::analysis {

// The metrics that score a prediction of the subjects' gaze. Lower is better only for the MPDs.
inline constexpr std::array kScoredMetrics{MetricId::Sp,       MetricId::MpdObject, MetricId::MpdColour,
                                           MetricId::MpdShape, MetricId::ScanMatch, MetricId::Nss,
                                           MetricId::Auc,      MetricId::Cc};

enum class PredictorRole { Ceiling, TopAnchor, Model, Baseline, BottomAnchor, Chance };
inline constexpr EnumNames<PredictorRole, 6> kPredictorRoles{
    {"ceiling", "top anchor", "model", "baseline", "bottom anchor", "chance"}};

// A model, baseline or human reference that the subjects' scanpaths are scored against.
struct Predictor {
  enum class Kind { AllOthers, AnotherSubject, Model, OtherImage, Surrogate };

  Kind kind = Kind::Model;
  std::string name;
  PredictorRole role = PredictorRole::Model;
  std::string selector;
  const Model* model = nullptr;

  [[nodiscard]] bool supportsMetric(MetricId metric) const;
};

// The kind of surrogate that replaces the predictor in a chance-level MPD.
enum class SurrogateKind { UniformWalk, Shuffled };

// Scores an analysis's models, the baselines and human references against the subjects. Results are cached per image.
class ModelEvaluator {
 public:
  // Also scores those `extra_model_ids` that `analysis` lacks. `analysis` must outlive this object.
  explicit ModelEvaluator(const Analysis& analysis,
                          std::vector<ModelId> extra_model_ids = {std::from_range, kBaselines});

  // Human references first, then models, then baselines.
  [[nodiscard]] const std::vector<Predictor>& getPredictors() const { return predictors_; }
  // Indexed by `Observation::subject_index`.
  [[nodiscard]] const std::vector<std::string>& getSubjectIds() const { return subject_ids_; }

  [[nodiscard]] Observations computeScores(const Predictor& predictor, MetricId metric, const Progress& progress) const;
  // Returns the MPD of the same subjects to surrogate paths of the predictor's length.
  [[nodiscard]] Observations computeChanceScores(const Predictor& predictor, Level level, SurrogateKind surrogate_kind,
                                                 const Progress& progress) const;
  [[nodiscard]] Estimate computeEstimate(const Observations& observations) const {
    return bootstrap_.computeEstimate(observations);
  }
  // Returns how many scored images the model was fitted to, or nullopt if `predictor` is not a model.
  [[nodiscard]] std::optional<std::size_t> countFittedImages(const Predictor& predictor,
                                                             const Observations& by_image) const;

 private:
  [[nodiscard]] CacheKey computeKey(const Predictor& predictor, std::size_t image_index) const;
  // Converts the image's scanpath indices in `observations` to subject indices.
  [[nodiscard]] std::vector<Observation> mapToSubjectIndices(std::vector<Observation> observations,
                                                             std::size_t image_index) const;

  const Analysis* analysis_;
  Models extra_models_;
  std::vector<Predictor> predictors_;
  std::vector<std::string> subject_ids_;
  std::map<std::string, std::size_t> index_by_subject_;
  std::vector<std::optional<std::size_t>> other_image_indices_;
  Bootstrap bootstrap_;
};

}  // namespace gazewright::analysis
