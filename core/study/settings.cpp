#include "core/study/settings.h"

#include <algorithm>
#include <format>
#include <utility>

namespace gazewright::inline core {
namespace {

const char* getPresetInstructions(Task task, Language language) {
  const bool is_german = language == Language::German;
  if (task == Task::ChangeDetection) {
    return is_german ? "Sie sehen ein Bild. Prägen Sie es sich so gut wie möglich ein.\n"
                       "Nach einer Pause erscheint es wieder, mit einer Veränderung.\n"
                       "Drücken Sie die Maustaste, sobald Sie sehen, was sich verändert hat."
                     : kPaperInstructions;
  }
  if (task == Task::FreeViewing) {
    return is_german ? "Sie sehen nacheinander einige Bilder.\nBetrachten Sie jedes so, wie Sie möchten."
                     : "You will see some pictures, one after another.\nLook at each as you like.";
  }
  return is_german ? "Das Experiment beginnt gleich." : "The experiment is about to begin.";
}

}  // namespace

ProtocolSettings ProtocolSettings::makeDefault(Task task, Language language) {
  ProtocolSettings protocol{.task = task, .instructions = getPresetInstructions(task, language), .language = language};
  if (task == Task::FreeViewing) protocol.memorize_ms = 3000;
  return protocol;
}

std::vector<ScreenSpec> ProtocolSettings::getScreens() const {
  if (task == Task::Custom) return screens;
  const ScreenSpec memorize{kMemorizeScreen, "$scene_a", formatValue(memorize_ms)};
  if (task == Task::FreeViewing) return {memorize};
  return {memorize,
          {kDistractorScreen, "$distractor", formatValue(distractor_ms)},
          {kSearchScreen, "$scene_b", formatValue(search_ms), "press"}};
}

std::string ProtocolSettings::getText(SubjectText text) const {
  const auto replacement = texts.find(text);
  return replacement == texts.end() ? std::string(getPresetText(text, language)) : replacement->second;
}

std::string ProtocolSettings::getBlockName(const Trial& trial) const {
  return usesBlocks() ? trial.findCell(kBlockColumn).value_or("") : "";
}

const BlockSpec* ProtocolSettings::findBlock(const Trial& trial) const {
  const auto block = std::ranges::find(blocks, getBlockName(trial), &BlockSpec::name);
  return block == blocks.end() ? nullptr : &*block;
}

ProtocolSettings ProtocolSettings::toCustomTask() const {
  ProtocolSettings custom = *this;
  custom.task = Task::Custom;
  custom.screens = getScreens();
  if (task != Task::ChangeDetection) return custom;
  custom.screens.back().mouse = locate_change ? "click" : "press";
  custom.screens.back().correct = locate_change ? "$changed_object" : "$change";
  return custom;
}

void ProtocolSettings::validate() const {
  for (const auto& [name, duration_ms] :
       {std::pair("memorize_ms", memorize_ms), std::pair("distractor_ms", distractor_ms),
        std::pair("search_ms", search_ms)}) {
    requireOption(duration_ms >= 50 && duration_ms <= 3.6e6, name, duration_ms,
                  "must be from 50 to 3600000 (milliseconds)");
  }
  requireOption(target_ms >= 800 && target_ms <= 10000, "target_ms", target_ms, "must be from 800 to 10000");
  requireOption(max_validation_error_deg > 0, "max_validation_error_deg", max_validation_error_deg, "must be positive");
  requireOption(break_every >= 0, "break_every", break_every, "must not be negative");
  requireOption(max_drift_deg > 0, "max_drift_deg", max_drift_deg, "must be positive");
  requireOption(calibration_points == 5 || calibration_points == 9 || calibration_points == 13, "calibration_points",
                calibration_points, "must be 5, 9 or 13");
  requireOption(head_movement_ms == 0 || (head_movement_ms >= 3000 && head_movement_ms <= 30000), "head_movement_ms",
                head_movement_ms, "must be 0, or from 3000 to 30000");
  requireOption(repetitions >= 1 && repetitions <= 1000, "repetitions", repetitions, "must be from 1 to 1000");
  requireOption(max_run_length >= 0, "max_run_length", max_run_length, "must not be negative");
  requireOption(screens.size() <= ScreenSpec::kMaxCount, "the number of screens", screens.size(),
                std::format("must be at most {}", ScreenSpec::kMaxCount));
}

void AnalysisSettings::validate() const {
  requireOption(aoi_margin_deg >= 0 && aoi_margin_deg <= 10, "aoi_margin_deg", aoi_margin_deg, "must be from 0 to 10");
  requireOption(max_data_loss >= 0 && max_data_loss <= 1, "max_data_loss", max_data_loss, "must be from 0 to 1");
  parser.validate();
}

void validateViewingDistance(double distance_mm, std::string_view field_name) {
  requireOption(distance_mm >= 100, field_name, distance_mm,
                "the viewing distance must be at least 100 (millimetres, not centimetres)");
}

}  // namespace gazewright::inline core
