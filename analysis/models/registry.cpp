#include "analysis/models/registry.h"

#include <set>

#include "analysis/models/centre/centre_model.h"
#include "analysis/models/com/com_model.h"
#include "analysis/models/com/stages.h"
#include "analysis/models/combination/combination_model.h"
#include "analysis/models/external/external_model.h"
#include "analysis/models/ipa/ipa_model.h"
#include "analysis/models/learned/learned_model.h"
#include "analysis/models/learned/weights.h"
#include "analysis/models/random/random_model.h"

namespace gazewright::analysis {
namespace {

struct ModelEntry {
  std::string_view summary;
  std::span<const std::string_view> options;
  std::function<std::unique_ptr<const Model>(const ModelContext&)> make;
};

ModelEntry getModelEntry(const ModelId& id) {
  if (!id.getBuiltin()) {
    return {getExternalModelKind(id.getPath()).value_or(""), {}, [id](const ModelContext& context) {
              return makeExternalModel(id, learned::getBuiltinWeights().oculomotor_bias, context.seed);
            }};
  }
  switch (*id.getBuiltin()) {
    case BuiltinModel::Learned:
      return {"A network trained on people's fixations", {&kBuiltinWeightsOption, 1}, makeLearnedModel};
    case BuiltinModel::Combination:
      return {"A fitted mixture of the sixteen conspicuity maps", kCombinationOptions, makeCombinationModel};
    case BuiltinModel::Com:
      return {"Cortical map, re-centring and recognition", com::kOptionNames, [](const ModelContext& context) {
                return makeComModel(context, learned::getBuiltinWeights().oculomotor_bias);
              }};
    case BuiltinModel::Centre:
      return {"The same points on every image", {}, makeCentreModel};
    case BuiltinModel::Random:
      return {"Uniformly random points", {}, makeRandomModel};
    case BuiltinModel::Ipa:
      return {
          kMapNames[id.getMapIndex()].title, {&kClusteringOption, 1}, std::bind_front(makeIpaModel, id.getMapIndex())};
  }
  std::unreachable();
}

}  // namespace

std::vector<ModelId> listModels(const Path& models_directory) {
  std::vector<ModelId> ids = ModelId::listBuiltins();
  ids.append_range(listExternalModels(models_directory));
  return ids;
}

std::vector<ModelId> listDefaultModels(const Path& models_directory) {
  std::vector<ModelId> ids{BuiltinModel::Learned};
  ids.append_range(listExternalModels(models_directory));
  ids.append_range(kBaselines);
  return ids;
}

ModelId parseModelId(const std::string& text, const Path& models_directory) {
  if (const auto builtin = ModelId::findBuiltin(text)) return *builtin;
  const std::vector<ModelId> ids = listModels(models_directory);
  if (const auto found = std::ranges::find(ids, text, &ModelId::getName); found != ids.end()) return *found;
  if (std::error_code ignored_error; std::filesystem::exists(text, ignored_error)) return ModelId::fromPath(text);
  throw Error(
      "the model is \"{}\", expected the path of a map directory, a scanpath table or an ONNX file, or one of: {}",
      text, joinText(ids | std::views::transform(&ModelId::getName), ", "));
}

std::string_view getModelSummary(const ModelId& id) { return getModelEntry(id).summary; }

std::span<const std::string_view> getModelOptions(const ModelId& id) { return getModelEntry(id).options; }

void validateModelOptions(std::span<const ModelId> ids, std::span<const std::string> options) {
  std::set<std::string_view> known_options;
  for (const ModelId& id : ids) known_options.insert_range(getModelOptions(id));
  for (const std::string& option : options) {
    if (known_options.contains(option)) continue;
    throw Error("the model option '{}' is unknown; {}", option,
                known_options.empty() ? "these models have no options"
                                      : std::format("expected one of: {}", joinText(known_options, ", ")));
  }
}

std::unique_ptr<const Model> makeModel(const ModelId& id, const ModelContext& context) {
  return getModelEntry(id).make(context);
}

Models makeModels(std::span<const ModelId> ids, const ModelContext& context,
                  const std::function<void(const ModelId&, const char*)>& on_failure) {
  validateModelOptions(ids, context.options);
  Models models;
  for (const ModelId& id : ids) {
    try {
      if (const ModelId& first = *std::ranges::find(ids, id); &first == &id) {
        models.push_back(makeModel(id, context));
      } else if (!id.getBuiltin() && !std::filesystem::equivalent(first.getPath(), id.getPath())) {
        throw Error("{} and {} have the same model name {}; rename one", first.getPath().string(),
                    id.getPath().string(), id.getName());
      }
    } catch (const std::exception& error) {
      if (!on_failure) throw;
      on_failure(id, error.what());
    }
  }
  return models;
}

ModelId addExternalModel(const Path& path, const ModelContext& context, const Progress& progress) {
  return installExternalModel(*makeModel(ModelId::fromPath(path), context), context, progress);
}

}  // namespace gazewright::analysis
