#pragma once

#include <string_view>

#include "core/base/enum_names.h"

// The texts that a subject sees, other than instructions and the texts of screens.
namespace gazewright::inline core {

enum class Language { English, German };
inline constexpr EnumNames<Language, 2> kLanguages{{"en", "de"}};

enum class SubjectText {
  Continue,       // Follows every instruction.
  PracticeStart,  // Follows the instructions if practice comes first.
  PracticeEnd,
  Break,
  Calibration,
  HeadMovement,  // Before the calibration step in which the subject moves the head.
  ClosingValidation,
  End,
  LocateChange,
  RatingHint,  // Below a rating scale.
  FeedbackCorrect,
  FeedbackIncorrect,
  FeedbackTimeout
};
// The keys of [texts] in study.toml.
inline constexpr EnumNames<SubjectText, 13> kSubjectTexts{
    {"continue", "practice_start", "practice_end", "break", "calibration", "head_movement", "closing_validation", "end",
     "locate_change", "rating_hint", "feedback_correct", "feedback_incorrect", "feedback_timeout"}};

[[nodiscard]] std::string_view getPresetText(SubjectText text, Language language);

}  // namespace gazewright::inline core
