#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/gaze/events/event_parser.h"
#include "core/gaze/eye.h"
#include "core/geometry/screen.h"
#include "core/study/camera_settings.h"
#include "core/study/device_settings.h"
#include "core/study/subject_texts.h"
#include "core/study/trial_list.h"

namespace gazewright::inline core {

// Free viewing shows only scene A. A custom task lists its own screens.
enum class Task { ChangeDetection, FreeViewing, Custom };
inline constexpr EnumNames<Task, 3> kTasks{{"change-detection", "free-viewing", "custom"}};

// An entry of [[blocks]]: what precedes the trials whose `block` column is `name`.
struct BlockSpec {
  std::string name;
  std::string instructions;
  bool break_before = false;
  bool recalibrate = false;
  std::optional<bool> shuffle;  // Overrides `ProtocolSettings::shuffle`.

  friend bool operator==(const BlockSpec&, const BlockSpec&) = default;
};

inline constexpr const char* kPaperInstructions =
    "You will see a picture. Remember it as well as you can.\n"
    "After a pause it comes back with one thing changed.\n"
    "Press the mouse button as soon as you see what has changed.";

struct ProtocolSettings {
  Task task = Task::ChangeDetection;
  double memorize_ms = 15000;
  double distractor_ms = 5000;
  double search_ms = 10000;
  double target_ms = 1500;                // Per calibration or validation target.
  double max_validation_error_deg = 1.0;  // Limit for the mean; twice this for a single target.
  double max_drift_deg = 1.5;             // A larger offset triggers recalibration.
  bool locate_change = true;              // After the press, the subject clicks the change location.
  bool shuffle = true;                    // Randomises the trial order per subject.
  int break_every = 0;                    // The number of trials between breaks; 0 for no breaks.
  bool photodiode = false;                // A patch in the top-left corner that is white during the scenes.
  std::string instructions = kPaperInstructions;
  Language language = Language::English;     // Of the preset texts.
  std::map<SubjectText, std::string> texts;  // Replace the preset texts. Use `getText`.
  int calibration_points = 9;                // 5, 9 or 13.
  double head_movement_ms = 10000;           // The calibration step in which the head moves; 0 for none.
  int repetitions = 1;                       // Of each trial that is not practice, within its block.
  bool shuffle_blocks = false;               // Blocks of only practice trials stay first.
  int max_run_length = 0;           // The maximum number of consecutive trials with one condition; 0 for no limit.
  std::string max_run_column;       // The column of trials.csv that has that condition.
  std::string analysed_screen;      // The default of --phase. If empty, the first screen that has an image.
  std::vector<ScreenSpec> screens;  // Used only by Task::Custom. Use `getScreens`.
  std::vector<BlockSpec> blocks;    // In presentation order; blocks that are not listed follow.

  // For Task::Custom, the result has no screens.
  [[nodiscard]] static ProtocolSettings makeDefault(Task task, Language language = Language::English);

  // Returns the screens of a trial: `screens`, or the expansion of the preset `task`.
  [[nodiscard]] std::vector<ScreenSpec> getScreens() const;
  [[nodiscard]] std::string getText(SubjectText text) const;
  // Under a preset task, `list` is an ordinary variable, and so is `block` unless `blocks` has an entry.
  [[nodiscard]] bool usesLists() const { return task == Task::Custom; }
  [[nodiscard]] bool usesBlocks() const { return task == Task::Custom || !blocks.empty(); }
  // Returns the name of the block of `trial`, which is empty if it has none.
  [[nodiscard]] std::string getBlockName(const Trial& trial) const;
  // Returns nullptr if `blocks` has no entry for the block of `trial`.
  [[nodiscard]] const BlockSpec* findBlock(const Trial& trial) const;
  // Returns the equivalent custom task. With `locate_change`, a click on the change replaces the press and the mask.
  [[nodiscard]] ProtocolSettings toCustomTask() const;
  // Checks the ranges of the settings. An unfinished design passes; `findDesignProblems` checks the screens.
  void validate() const;
  friend bool operator==(const ProtocolSettings&, const ProtocolSettings&) = default;
};

struct AnalysisSettings {
  double aoi_margin_deg = 1;
  double max_data_loss = 0.25;  // A viewing with a larger fraction of lost samples is excluded.
  ParserOptions parser{.min_fixation_ms = 83};
  std::optional<Eye> eye;  // nullopt for each session's default: the eye chosen at import, or else the mean.

  void validate() const;
  friend bool operator==(const AnalysisSettings&, const AnalysisSettings&) = default;
};

// Throws an Error that starts with `field_name` if `distance_mm` is under 100, which is probably a value in
// centimetres. It applies to new input only, so that existing recordings remain readable.
void validateViewingDistance(double distance_mm, std::string_view field_name);

// The contents of study.toml.
struct StudySettings {
  std::optional<ScreenGeometry> screen;  // nullopt if the study has only imported data.
  ProtocolSettings protocol;
  CameraSettings camera;
  AnalysisSettings analysis;
  DeviceSettings devices;

  friend bool operator==(const StudySettings&, const StudySettings&) = default;
};

}  // namespace gazewright::inline core
