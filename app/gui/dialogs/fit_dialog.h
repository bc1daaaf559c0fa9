#pragma once

#include <QWidget>

#include "analysis/evaluation/analysis.h"
#include "app/controller/jobs.h"

namespace gazewright::app {

// Fits `model` to the images of `analysis` asynchronously, like the `fit` command, and shows the report in a
// dialog. Calls `on_success` once the new weights are saved. Closing the dialog earlier cancels the fit.
void showFitDialog(QWidget* parent, Jobs& jobs, std::shared_ptr<const analysis::Analysis> analysis,
                   const analysis::ModelId& model, std::vector<std::string> model_options,
                   std::function<void()> on_success);

}  // namespace gazewright::app
