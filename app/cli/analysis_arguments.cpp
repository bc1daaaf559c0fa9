#include "app/cli/analysis_arguments.h"

#include <format>
#include <ranges>
#include <set>

#include "analysis/evaluation/study_cache.h"
#include "app/cli/terminal.h"
#include "app/cli/where_argument.h"
#include "core/base/text.h"
#include "core/storage/study_loader.h"

namespace gazewright::app {
namespace {

// Throws UsageError unless `study` has a screen named `text`, in any letter case.
ScreenName parseScreenArgument(const Study& study, const std::string& text) {
  const std::vector<ScreenName> screens = collectScreenNames(study);
  const auto found = std::ranges::find(screens, toLowerCase(text),
                                       [](const ScreenName& screen) { return toLowerCase(screen.getText()); });
  if (found != screens.end()) return *found;
  if (toLowerCase(text) == kMemorizeScreen.getText()) return kMemorizeScreen;
  throw UsageError(std::format("--phase is {}, expected one of the study's screens: {}", text,
                               joinText(screens | std::views::transform(&ScreenName::getText), ", ")));
}

}  // namespace

std::shared_ptr<const Study> openStudy(const Path& study_directory, std::optional<Eye> eye) {
  auto study =
      std::make_shared<const Study>(loadStudy(study_directory, makeTerminalProgress("Opening the study"), eye));
  for (const std::string& warning : study->warnings) printMessage(warning);
  return study;
}

std::string formatModelHelp() {
  return std::format(
      "Values: {}, a model stored in the study, or the path of a map directory, scanpath table or ONNX file",
      joinText(analysis::ModelId::listBuiltins() | std::views::transform(&analysis::ModelId::getName), ", "));
}

analysis::ModelId parseModelArgument(const std::string& text, const Path& models_directory) {
  try {
    return analysis::parseModelId(text, models_directory);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

Argument SubsetArguments::makeSubjectsArgument() {
  return {"--subjects", &subjects_, "Only these subjects (comma-separated)"};
}

Argument SubsetArguments::makeImagesArgument() {
  return {"--images", &images_, "Only these images of the study, by their file names"};
}

Argument SubsetArguments::makeWhereArgument() {
  return {"--where", &filter_tokens_,
          "Only the trials with these values, as VARIABLE=A,B or VARIABLE!=A,B. May be repeated"};
}

analysis::SelectionOptions SubsetArguments::applySubset(const Study& study, analysis::SelectionOptions options) const {
  std::set<std::string> known_subjects;
  for (const Session& session : study.sessions) known_subjects.insert(session.record.header.subject);
  options.subjects = rejoinSplitNames(subjects_, known_subjects);
  for (std::string& subject : options.subjects) {
    if (known_subjects.contains(subject)) continue;
    const auto stored_id = std::ranges::find(known_subjects, foldIdentifier(subject), foldIdentifier);
    if (stored_id != known_subjects.end()) subject = *stored_id;
  }
  options.images =
      rejoinSplitNames(images_, study.stimuli | std::views::keys | std::ranges::to<std::set<std::string>>());
  options.filters = parseFilters(study, filter_tokens_);
  return options;
}

std::vector<Argument> AnalysisArguments::addCommonArguments(std::vector<Argument> command_arguments) {
  command_arguments.insert(command_arguments.begin(),
                           {"STUDY", &study_directory_, "Study directory", Argument::Required});
  analysis::SelectionOptions& selection = options_.selection;
  command_arguments.insert(
      command_arguments.end(),
      {{"--model", &models_, "Models to compare with the subjects, or all. " + formatModelHelp()},
       {"--model-option", &options_.model_options, "Model options; see docs/models.md"},
       {"--phase", &screen_name_,
        "The screen to analyse, such as memorize, distractor or search (default: memorize, or the imported displays)"},
       {"--eye", &eye_name_, "The eye to analyse (default: the study's setting, or else the eye chosen at import)",
        Argument::Optional, makeChoices(kEyes.names)},
       {"--from-ms", &selection.from_ms,
        "Start of a time window, from image onset. A fixation counts where it begins; dwell is clipped"},
       {"--to-ms", &selection.to_ms, "End of the time window"},
       subset_.makeSubjectsArgument(),
       subset_.makeImagesArgument(),
       subset_.makeWhereArgument(),
       {"--by", &options_.split_variables,
        "Split by these variables: columns of trials.csv, subjects.csv or an import, or subject, sitting, trial, "
        "image, "
        "image_class, change, outcome, correct, response, detection or rating"},
       {"--simulated", &selection.include_simulated, "Include simulated subjects even if the study has human subjects"},
       {"--seed", &options_.seed, "Random seed for chance levels, intervals, tests and stochastic models"}});
  return command_arguments;
}

std::vector<Argument> AnalysisArguments::addTimeCourseArguments(std::vector<Argument> command_arguments) {
  analysis::TimeCourseOptions& time_course = options_.time_course;
  analysis::PupilOptions& pupil = time_course.pupil;
  command_arguments.insert(
      command_arguments.end(),
      {{"--aoi", &aoi_text_, "The AOIs to measure together: name=NAME, class=CLASS, target or all"},
       {"--level", &level_name_,
        "What counts as one state in transitions, MPD and looks (default: object; in tables also colour and shape)",
        Argument::Optional, makeChoices(analysis::kLevelNames.names)},
       {"--bin-ms", &time_course.bin_ms, "The bin width of a time course"},
       makeEnumArgument(
           "--align", &time_course.origin, analysis::kTimeOrigins,
           "Time 0 of a time course: the screen's onset, or back from the response or the screen's offset"),
       {"--span-ms", &time_course.span_ms, "The maximum distance from time 0 (default: the whole screen)"},
       {"--blink-padding-ms", &pupil.blink_padding_ms, "Pupil: the time removed on each side of a blink"},
       {"--max-gap-ms", &pupil.max_gap_ms, "Pupil: the longest gap that is interpolated"},
       {"--smoothing-ms", &pupil.smoothing_ms, "Pupil: the width of the moving average, or 0 for none"},
       {"--baseline-from-ms", &pupil.baseline_from_ms, "Pupil: the baseline's start, from the screen's onset"},
       {"--baseline-to-ms", &pupil.baseline_to_ms, "Pupil: the baseline's end"},
       {"--max-missing", &pupil.max_missing_fraction,
        "Pupil: exclude a trial with a higher proportion of missing data"}});
  return command_arguments;
}

analysis::AnalysisOptions AnalysisArguments::parseOptions() const {
  analysis::AnalysisOptions options = options_;
  try {
    if (!aoi_text_.empty()) options.time_course.aoi = analysis::AoiSelector::parse(aoi_text_);
    options.time_course.validate();
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  if (!level_name_.empty()) {
    options.time_course.level = analysis::kLevelNames.parse(level_name_, "--level");
    options.levels = {options.time_course.level};
  }
  return options;
}

analysis::Analysis AnalysisArguments::makeAnalysis(bool with_default_models) const {
  analysis::AnalysisOptions options = parseOptions();
  const auto study =
      openStudy(study_directory_, eye_name_.empty() ? std::nullopt : std::optional(kEyes.parse(eye_name_, "--eye")));
  const Path models_directory = study->layout.getModelsDirectory();
  options.selection = subset_.applySubset(*study, options_.selection);
  if (!screen_name_.empty()) options.selection.screen = parseScreenArgument(*study, screen_name_);
  if (models_.empty() && with_default_models) options.models = analysis::listDefaultModels(models_directory);
  const auto is_all = [](const std::string& text) { return toLowerCase(text) == analysis::kAllModelsKeyword; };
  for (const std::string& text : models_ | std::views::filter(std::not_fn(is_all)))
    options.models.push_back(parseModelArgument(text, models_directory));
  if (std::ranges::any_of(models_, is_all)) options.models.append_range(analysis::listModels(models_directory));
  analysis::Analysis analysis(study, options, makeTerminalProgress("Analysing"), analysis::makeStudyCache(*study));
  for (const std::string& warning : analysis.getSelection().formatWarnings()) printMessage(warning);
  return analysis;
}

}  // namespace gazewright::app
