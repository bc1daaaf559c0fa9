#include "analysis/evaluation/model_evaluator.h"

#include <format>

#include "analysis/evaluation/image_scores.h"
#include "analysis/metrics/sp.h"
#include "analysis/selection/canonical_order.h"

namespace gazewright::analysis {
namespace {

// Assigns each viewed image a different one at random, so that paired scenes are not matched systematically.
std::vector<std::optional<std::size_t>> sampleOtherImages(const std::vector<ViewedImage>& images, Random random) {
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < images.size(); ++index) {
    if (!images[index].scanpaths.empty()) order.push_back(index);
  }
  random.shuffle(order);
  std::vector<std::optional<std::size_t>> other_indices(images.size());
  for (std::size_t i = 0; order.size() > 1 && i < order.size(); ++i)
    other_indices[order[i]] = order[(i + 1) % order.size()];
  return other_indices;
}

PredictorRole getModelRole(const ModelId& id) {
  if (id == BuiltinModel::Random) return PredictorRole::BottomAnchor;
  return id.isBaseline() ? PredictorRole::Baseline : PredictorRole::Model;
}

}  // namespace

bool Predictor::supportsMetric(MetricId metric) const {
  if (kind == Kind::Model || metric == MetricId::Sp) return true;
  if (kind == Kind::AllOthers) return metric == MetricId::Nss || metric == MetricId::Auc;
  return metric == MetricId::ScanMatch || (kind == Kind::AnotherSubject && getMpdLevel(metric));
}

ModelEvaluator::ModelEvaluator(const Analysis& analysis, std::vector<ModelId> extra_model_ids)
    : analysis_(&analysis),
      subject_ids_(listSubjectsCanonically(analysis.getSelection().images)),
      other_image_indices_(sampleOtherImages(analysis.getSelection().images, Random(analysis.getOptions().seed))),
      bootstrap_(subject_ids_.size(), analysis.getImages().size(), Random(analysis.getOptions().seed)) {
  for (const std::string& subject : subject_ids_) index_by_subject_.emplace(subject, index_by_subject_.size());
  std::erase_if(extra_model_ids, [&](const ModelId& id) { return analysis.findModel(id).has_value(); });
  ModelContext context = analysis.getModelRunner().getContext();
  context.options.clear();
  extra_models_ = makeModels(extra_model_ids, context);

  const auto add_models = [&](PredictorRole role) {
    for (const Models* models : {&analysis.getModels(), &std::as_const(extra_models_)}) {
      for (const auto& model : *models) {
        if (getModelRole(model->getId()) == role)
          predictors_.push_back(
              {Predictor::Kind::Model, model->getName(), role, model->getSelectorName(), model.get()});
      }
    }
  };
  const std::string first_fixations = std::format("first {} fixations", kSpPointCount);
  predictors_.push_back({Predictor::Kind::AllOthers, "all other subjects", PredictorRole::Ceiling, "best cover"});
  predictors_.push_back(
      {Predictor::Kind::AnotherSubject, "between subjects", PredictorRole::TopAnchor, first_fixations});
  add_models(PredictorRole::Model);
  predictors_.push_back({Predictor::Kind::OtherImage, "other image", PredictorRole::Baseline, first_fixations});
  add_models(PredictorRole::Baseline);
  add_models(PredictorRole::BottomAnchor);
}

CacheKey ModelEvaluator::computeKey(const Predictor& predictor, std::size_t image_index) const {
  const CacheKey image_key = analysis_->getImageKey(image_index).combineWith(static_cast<int>(predictor.kind));
  if (predictor.model)
    return image_key.combineWith(analysis_->getModelRunner().computeKey(*predictor.model, image_index));
  const auto other_index =
      predictor.kind == Predictor::Kind::OtherImage ? other_image_indices_[image_index] : std::nullopt;
  return other_index ? image_key.combineWith(analysis_->getImageKey(*other_index)) : image_key;
}

std::vector<Observation> ModelEvaluator::mapToSubjectIndices(std::vector<Observation> observations,
                                                             std::size_t image_index) const {
  std::vector<std::size_t> subject_by_path;
  for (const Scanpath& path : analysis_->getSelection().images[image_index].scanpaths) {
    subject_by_path.push_back(index_by_subject_.at(path.getSubject()));
  }
  for (Observation& observation : observations) {
    if (observation.subject_index) observation.subject_index = subject_by_path[*observation.subject_index];
    if (observation.other_subject_index)
      observation.other_subject_index = subject_by_path[*observation.other_subject_index];
  }
  return observations;
}

Observations ModelEvaluator::computeScores(const Predictor& predictor, MetricId metric,
                                           const Progress& progress) const {
  const auto score_image = [&](std::size_t index) {
    const auto compute_scores = [&] {
      const CodedImage& image = analysis_->getImages()[index].coded;
      if (predictor.model) return scoreModel(*analysis_, index, *predictor.model, metric);
      if (predictor.kind == Predictor::Kind::AllOthers) return scoreAllOthers(image.getImage(), metric);
      if (predictor.kind == Predictor::Kind::AnotherSubject) return scoreSubjectPairs(image, image, metric);
      return other_image_indices_[index]
                 ? scoreSubjectPairs(image, analysis_->getImages()[*other_image_indices_[index]].coded, metric)
                 : ImageScores();
    };
    return mapToSubjectIndices(*analysis_->getCache().getOrCompute(
                                   computeKey(predictor, index).combineWith(kMetricNames[metric]), compute_scores),
                               index);
  };
  return parallelMap(analysis_->getImages().size(), score_image, progress);
}

Observations ModelEvaluator::computeChanceScores(const Predictor& predictor, Level level, SurrogateKind surrogate_kind,
                                                 const Progress& progress) const {
  const auto score_image = [&](std::size_t index) {
    const auto all_scores = analysis_->getCache().getOrCompute(computeKey(predictor, index).combineWith("chance"), [&] {
      return scoreChance(*analysis_, index, predictor.model);
    });
    const auto count = std::ssize(analysis_->getImages()[index].coded.getSubjectPaths());
    const auto first = all_scores->begin() + (2 * static_cast<int>(level) + static_cast<int>(surrogate_kind)) * count;
    return mapToSubjectIndices({first, first + count}, index);
  };
  return parallelMap(analysis_->getImages().size(), score_image, progress);
}

std::optional<std::size_t> ModelEvaluator::countFittedImages(const Predictor& predictor,
                                                             const Observations& by_image) const {
  if (!predictor.model) return std::nullopt;
  std::size_t count = 0;
  for (std::size_t index = 0; index < by_image.size(); ++index) {
    const bool has_score = std::ranges::any_of(
        by_image[index], [](const Observation& observation) { return observation.value.has_value(); });
    count += has_score && predictor.model->wasFittedTo(*analysis_->getSelection().images[index].stimulus) ? 1 : 0;
  }
  return count;
}

}  // namespace gazewright::analysis
