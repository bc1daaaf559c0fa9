#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/study/change.h"
#include "core/study/screens.h"
#include "core/study/variables.h"

namespace gazewright::inline core {

// The columns of trials.csv that are members of Trial.
inline constexpr std::array<std::string_view, 7> kBuiltinTrialColumns{
    "trial", "scene_a", "distractor", "scene_b", "change", "changed_object", "practice"};
// Variables with a meaning in a design. A planned trial has `repetition`, from 1, if the design repeats its trials.
inline constexpr std::string_view kBlockColumn = "block";
inline constexpr std::string_view kListColumn = "list";
inline constexpr std::string_view kRepetitionColumn = "repetition";
inline constexpr std::string_view kTargetColumn = "target";

// The cell of an image column for a trial that shows a blank instead.
inline constexpr std::string_view kNoImage = "none";

// Accepts 1, true and yes, and 0, false, no and an empty cell, in any letter case.
[[nodiscard]] std::optional<bool> parseBooleanCell(std::string_view text);
[[nodiscard]] std::optional<Change> parseChangeCell(std::string_view text);

// A row of trials.csv. Images are identified by their file names in stimuli/.
struct Trial {
  int number = 0;
  std::string scene_a;
  std::string distractor;
  std::string scene_b;
  Change change = Change::None;
  std::string changed_object;
  bool practice = false;  // Presented first, and excluded from results.
  Variables variables;    // The further columns.

  int repetition = 1;  // In a session's plan, which presentation of this row it is.

  // Returns the cell of the built-in column or variable `column`, ignoring its case, or nullopt if there is none.
  // `practice` is "1" or "0". A variable hides a built-in column of its name, such as a `change` of "yes" or "no".
  [[nodiscard]] std::optional<std::string> findCell(std::string_view column) const;
  // Sets that cell, and adds a variable if there is none. Throws Error if `text` is invalid for `trial` or `practice`.
  void setCell(std::string_view column, const std::string& text);
  // Returns `value` with its column references replaced. An unknown column gives an empty string.
  [[nodiscard]] std::string expandValue(std::string_view value) const;

  // Returns the file name of the first image of `screen` in this trial, or an empty string if there is none.
  [[nodiscard]] std::string getImage(const ScreenSpec& screen) const;
  // Returns the distinct images of `screens` in this trial, and `scene_a`, `distractor` and `scene_b` unless empty.
  [[nodiscard]] std::vector<std::string> getImages(std::span<const ScreenSpec> screens) const;
  friend bool operator==(const Trial&, const Trial&) = default;
};

}  // namespace gazewright::inline core
