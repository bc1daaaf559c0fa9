#pragma once

#include <functional>

#include "analysis/models/common/model.h"

// The only code that knows all models.
namespace gazewright::analysis {

// Returns the built-in models, then the external models in `models_directory`.
[[nodiscard]] std::vector<ModelId> listModels(const Path& models_directory);
// Returns `learned`, the external models in `models_directory`, and the baselines.
[[nodiscard]] std::vector<ModelId> listDefaultModels(const Path& models_directory);
// Parses the name of one of listModels(), or else an existing path. Throws an Error that lists the models otherwise.
[[nodiscard]] ModelId parseModelId(const std::string& text, const Path& models_directory);

// Returns a short description of a built-in model, or the kind of an external one.
[[nodiscard]] std::string_view getModelSummary(const ModelId& id);
// Returns the values of ModelContext::options that the model supports.
[[nodiscard]] std::span<const std::string_view> getModelOptions(const ModelId& id);
// Throws if one of `options` is supported by none of `ids`.
void validateModelOptions(std::span<const ModelId> ids, std::span<const std::string> options);

// Does not validate `context.options`.
[[nodiscard]] std::unique_ptr<const Model> makeModel(const ModelId& id, const ModelContext& context);
// Validates `context.options`. Duplicate `ids` give one model. If `on_failure` is set, a model that fails to load is
// skipped, and `on_failure` receives the cause instead of an exception being thrown.
[[nodiscard]] Models makeModels(std::span<const ModelId> ids, const ModelContext& context,
                                const std::function<void(const ModelId&, const char*)>& on_failure = {});

// Runs the model at `path` on all `context.images` and, on success, copies it into the study. Returns the copy's id.
ModelId addExternalModel(const Path& path, const ModelContext& context, const Progress& progress = {});

}  // namespace gazewright::analysis
