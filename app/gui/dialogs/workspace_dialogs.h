#pragma once

#include <optional>

#include "analysis/evaluation/analysis.h"
#include "app/charts/scene.h"
#include "app/controller/jobs.h"
#include "core/study/corrections.h"

// Modal dialogs of the workspace, each in its own source file. Each `promptFor` function returns nullopt if the user
// cancels.
namespace gazewright::app {

// Edits the time window and the subjects in `options`.
[[nodiscard]] std::optional<analysis::AnalysisOptions> promptForSelection(QWidget* parent, const Study& study,
                                                                          analysis::AnalysisOptions options);
// Edits the models, the model options and the seed in `options`.
[[nodiscard]] std::optional<analysis::AnalysisOptions> promptForModels(QWidget* parent, const Study& study,
                                                                       analysis::AnalysisOptions options);

[[nodiscard]] std::optional<std::string> promptForReason(QWidget* parent, const QString& title,
                                                         const QString& explanation, const QString& accept_label);
[[nodiscard]] std::optional<std::vector<ExclusionRule>> promptForExclusionRules(
    QWidget* parent, const Study& study, const std::vector<ExclusionRule>& original_rules);
// Edits `correction` by dragging the scanpath. `scene` must hold one scanpath, with `correction` already applied.
[[nodiscard]] std::optional<TrialCorrection> promptForDriftCorrection(QWidget* parent, const QString& title,
                                                                      const Scene& scene, TrialCorrection correction);

// Lists what the deletion of `subject` removes, and requires the user to type the id.
[[nodiscard]] bool confirmSubjectDeletion(QWidget* parent, const StudyLayout& study, const std::string& subject);

// Prompts for an output directory, writes the report asynchronously, and then offers to open it.
void showReportDialog(QWidget* parent, Jobs& jobs, std::shared_ptr<const analysis::Analysis> analysis);

}  // namespace gazewright::app
