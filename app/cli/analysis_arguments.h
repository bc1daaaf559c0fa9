#pragma once

#include "analysis/evaluation/analysis.h"
#include "analysis/models/registry.h"
#include "app/cli/command.h"

namespace gazewright::app {

// Loads the study in `study_directory`, and prints its warnings to stderr. `eye` overrides `analysis.eye`.
[[nodiscard]] std::shared_ptr<const Study> openStudy(const Path& study_directory, std::optional<Eye> eye = {});

// Returns the help text for the values of --model.
[[nodiscard]] std::string formatModelHelp();
// Throws UsageError if `text` is neither a known model nor an existing path.
[[nodiscard]] analysis::ModelId parseModelArgument(const std::string& text, const Path& models_directory);

// --subjects and --images, which partition a study between cluster jobs, and --where.
class SubsetArguments {
 public:
  [[nodiscard]] Argument makeSubjectsArgument();
  [[nodiscard]] Argument makeImagesArgument();
  [[nodiscard]] Argument makeWhereArgument();
  [[nodiscard]] bool hasFilters() const { return !filter_tokens_.empty(); }
  [[nodiscard]] bool isEmpty() const { return subjects_.empty() && images_.empty() && !hasFilters(); }
  [[nodiscard]] analysis::SelectionOptions applySubset(const Study& study,
                                                       analysis::SelectionOptions options = {}) const;

 private:
  std::vector<std::string> subjects_;
  std::vector<std::string> images_;
  std::vector<std::string> filter_tokens_;
};

// Arguments common to all commands that analyse a study.
class AnalysisArguments {
 public:
  // Returns `command_arguments` with the common arguments added.
  [[nodiscard]] std::vector<Argument> addCommonArguments(std::vector<Argument> command_arguments);
  // Returns `command_arguments` with --aoi, --level and the arguments of the time courses added.
  [[nodiscard]] std::vector<Argument> addTimeCourseArguments(std::vector<Argument> command_arguments);
  // Returns the options that do not depend on the study. Throws UsageError if one is invalid.
  [[nodiscard]] analysis::AnalysisOptions parseOptions() const;
  [[nodiscard]] bool hasFilters() const { return subset_.hasFilters(); }
  // Prints warnings about simulated and excluded data to stderr.
  [[nodiscard]] analysis::Analysis makeAnalysis(bool with_default_models = false) const;

 private:
  Path study_directory_;
  std::vector<std::string> models_;
  std::string screen_name_;
  std::string eye_name_;
  std::string aoi_text_;
  std::string level_name_;
  SubsetArguments subset_;
  analysis::AnalysisOptions options_;
};

}  // namespace gazewright::app
