#include "experiment/design/study_templates.h"

#include <algorithm>
#include <array>
#include <format>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/storage/study_files.h"
#include "experiment/design/breakfast_trials.h"

namespace gazewright::experiment {
namespace {

constexpr int kPracticeSceneCount = 2;
constexpr std::array<std::string_view, 2> kTemplateLists{"A", "B"};

struct TemplateTexts {
  const char* yes_key;
  const char* flicker_instructions;
  const char* confidence_question;
  const char* lowest_confidence;
  const char* highest_confidence;
  const char* search_instructions;
  const char* search_cue;
};

TemplateTexts getTemplateTexts(Language language) {
  if (language == Language::German) {
    return {"j",
            ("Sie sehen ein flimmerndes Bild. Manchmal verändert sich darin ein Gegenstand.\n"
             "Drücken Sie J, sobald Sie eine Veränderung sehen, und N, wenn sich nichts verändert."),
            "Wie sicher sind Sie?",
            "geraten",
            "ganz sicher",
            ("Zuerst wird ein Gegenstand genannt. Dann sehen Sie ein Bild.\n"
             "Klicken Sie so schnell wie möglich auf diesen Gegenstand."),
            "Suchen Sie: ${target_name}"};
  }
  return {"y",
          ("You will see a flickering picture. Sometimes one object in it changes.\n"
           "Press Y as soon as you see a change, or N if nothing changes."),
          "How sure are you?",
          "guessing",
          "certain",
          "First an object is named. Then you will see a picture.\nClick on that object as quickly as you can.",
          "Find the ${target_name}"};
}

// Returns a name for the AOI `name` that does not also describe another object of the scene.
std::string getCueName(const std::string& name, Language language) {
  struct CueNames {
    std::string_view aoi;
    std::string_view english;
    std::string_view german;
  };
  constexpr std::array<CueNames, 9> kCueNames{{{"small plate", "small plate", "kleiner Teller"},
                                               {"carton", "juice carton", "Saftkarton"},
                                               {"dustbin", "bin", "Tischeimer"},
                                               {"butter dish", "butter dish", "Butterdose"},
                                               {"cup", "cup with a saucer", "Tasse mit Untertasse"},
                                               {"big glass", "tall glass", "hohes Glas"},
                                               {"glass", "short glass", "niedriges Glas"},
                                               {"little cup", "cup without a saucer", "Tasse ohne Untertasse"},
                                               {"apple", "apple", "Apfel"}}};
  const auto names = std::ranges::find(kCueNames, name, &CueNames::aoi);
  if (names == kCueNames.end()) return name;
  return std::string(language == Language::German ? names->german : names->english);
}

ScreenSpec makeFixationScreen() {
  return {.name = ScreenName("fixation"),
          .duration_ms = "3000",
          .cross = "true",
          .until_gaze = GazeWaitSpec{.radius_deg = "1.5", .hold_ms = "300"}};
}

ScreenSpec makePracticeFeedbackScreen() {
  return {.name = ScreenName("feedback"), .duration_ms = "1000", .feedback = "true", .show_if = "$practice"};
}

void configureFlicker(ProtocolSettings& protocol) {
  const TemplateTexts texts = getTemplateTexts(protocol.language);
  protocol.instructions = texts.flicker_instructions;
  protocol.max_run_length = 4;
  protocol.max_run_column = "correct_key";
  protocol.screens = {makeFixationScreen(),
                      {.name = ScreenName("flicker"),
                       .duration_ms = "30000",
                       .images = {"$scene_a", "", "$scene_b", ""},
                       .image_durations_ms = {"240", "80", "240", "80"},
                       .keys = {texts.yes_key, "n"},
                       .correct = "$correct_key"},
                      {.name = ScreenName("confidence"),
                       .text = texts.confidence_question,
                       .rating = "5",
                       .rating_labels = {texts.lowest_confidence, texts.highest_confidence}},
                      makePracticeFeedbackScreen()};
}

void configureVisualSearch(ProtocolSettings& protocol) {
  const TemplateTexts texts = getTemplateTexts(protocol.language);
  protocol.instructions = texts.search_instructions;
  protocol.screens = {
      {.name = ScreenName("cue"), .duration_ms = "1500", .text = texts.search_cue},
      makeFixationScreen(),
      {.name = kSearchScreen, .image = "$scene", .duration_ms = "15000", .mouse = "click", .correct = "$target"},
      makePracticeFeedbackScreen()};
}

// Each pair is a change trial in one list and a catch trial in the other. The lists alternate within each change type,
// and within each combination of the factors.
std::vector<Trial> writeFlickerTrials(const StudyLayout& study, const NewStudyOptions& options,
                                      const Progress& progress) {
  const auto write_pair = [&](std::size_t index) {
    return writeBreakfastPair(study, static_cast<int>(index), options);
  };
  const std::vector<Trial> pairs = parallelMap(options.pair_count + kPracticeSceneCount, write_pair, progress);
  const int combination_count = options.factors.countCombinations();
  std::vector<Trial> trials;
  const auto append_trial = [&](const Trial& pair, bool has_change, std::string_view list) {
    Trial& trial = trials.emplace_back(pair);
    trial.number = static_cast<int>(trials.size());
    trial.practice = list.empty();
    trial.variables[kListColumn] = list;
    trial.variables["correct_key"] = has_change ? getTemplateTexts(options.protocol.language).yes_key : "n";
    if (has_change) return;
    trial.scene_b = trial.scene_a;
    trial.change = Change::None;
    trial.changed_object.clear();
  };
  for (int index = 0; index < kPracticeSceneCount; ++index)
    append_trial(pairs[options.pair_count + index], index % 2 == 0, "");
  for (int list_index = 0; const std::string_view list : kTemplateLists) {
    for (int index = 0; index < options.pair_count; ++index) {
      const int block_index = index / kPairsPerBlock;
      const bool is_in_full_block = (block_index + 1) * kPairsPerBlock <= options.pair_count;
      const int phase = is_in_full_block ? std::to_underlying(pairs[index].change) + block_index % combination_count +
                                               block_index / combination_count
                                         : index;
      append_trial(pairs[index], (phase + list_index) % 2 == 0, list);
    }
    ++list_index;
  }
  return trials;
}

std::vector<Trial> writeSingleSceneTrials(const StudyLayout& study, StudyTemplate study_template,
                                          const NewStudyOptions& options, const Progress& progress) {
  const bool is_search = study_template == StudyTemplate::VisualSearch;
  BreakfastFactors levels = options.factors;
  if (is_search && levels.set_sizes.empty()) levels.set_sizes = {4, 12};
  const int practice_count = is_search ? kPracticeSceneCount : 0;
  const auto write_trial = [&](std::size_t row_index) {
    const int number = static_cast<int>(row_index) + 1;
    const int scene_index = number <= practice_count ? options.pair_count + number - 1 : number - 1 - practice_count;
    // The levels change from scene to scene, because there are no change types to cross them with.
    const SceneFactors factors = levels.getSceneFactors(scene_index * kPairsPerBlock);
    const TargetScene scene = renderTargetScene(options.seed, scene_index, options.screen, factors);
    const std::string name = std::format("scene{:02}.png", scene_index + 1);
    writeBreakfastScene(study, name, scene.scene);
    Trial trial{.number = number, .practice = number <= practice_count, .variables = {{"scene", name}}};
    if (is_search) {
      trial.variables[kTargetColumn] = scene.target;
      trial.variables["target_name"] = getCueName(scene.target, options.protocol.language);
    }
    setFactorVariables(trial, factors);
    return trial;
  };
  return parallelMap(options.pair_count + practice_count, write_trial, progress);
}

}  // namespace

ProtocolSettings makeTemplateProtocol(StudyTemplate study_template, Language language) {
  if (study_template == StudyTemplate::ChangeDetection)
    return ProtocolSettings::makeDefault(Task::ChangeDetection, language);
  ProtocolSettings protocol = ProtocolSettings::makeDefault(Task::Custom, language);
  if (study_template == StudyTemplate::Flicker) {
    configureFlicker(protocol);
  } else if (study_template == StudyTemplate::VisualSearch) {
    configureVisualSearch(protocol);
  } else {
    protocol.instructions = ProtocolSettings::makeDefault(Task::FreeViewing, language).instructions;
    protocol.screens = {makeFixationScreen(), {ScreenName("scene"), "$scene", "5000"}};
  }
  return protocol;
}

void createTemplateStudy(const Path& directory, StudyTemplate study_template, const NewStudyOptions& options,
                         const Progress& progress) {
  NewStudyOptions empty_options = options;
  empty_options.pair_count = 0;
  if (options.pair_count == 0) return createStudy(directory, empty_options, progress);
  if (study_template == StudyTemplate::ChangeDetection) return createBreakfastStudy(directory, options, progress);
  validatePairCount(options.pair_count);
  createStudy(directory, empty_options, {}, [&](const StudyLayout& study) {
    writeTrialList(study.getTrialsPath(),
                   study_template == StudyTemplate::Flicker
                       ? writeFlickerTrials(study, options, progress)
                       : writeSingleSceneTrials(study, study_template, options, progress),
                   options.protocol.task);
  });
}

}  // namespace gazewright::experiment
