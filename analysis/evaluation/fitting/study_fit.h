#pragma once

#include "analysis/evaluation/fitting/model_fit.h"
#include "core/study/study.h"

namespace gazewright::analysis {

// Like fitModel, but ignores `context.models_directory` and saves the weights in `study`. Holds the StudyWriteLock only
// to save. Throws Error, without saving, if a subject of `study` was deleted during the fit.
FitReport fitStudyModel(const Study& study, const ModelId& id, ModelContext context, const Progress& progress);

}  // namespace gazewright::analysis
