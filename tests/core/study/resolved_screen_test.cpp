#include "core/study/resolved_screen.h"

#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/study/settings.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

using testing::ElementsAre;

ResolvedScreen resolveSingleScreen(const ScreenSpec& spec, const Variables& variables = {}) {
  return resolveScreen({&spec, 1}, 0, {.number = 7, .variables = variables});
}

TEST(SpecValue, ExpandsWholeAndEmbeddedReferences) {
  const Trial trial{.number = 3, .scene_a = "a.png", .practice = true, .variables = {{"Set Size", "8"}, {"x", "$y"}}};
  EXPECT_EQ(trial.expandValue("$set size"), "8");
  EXPECT_EQ(trial.expandValue("${trial}/${Set Size}: ${scene_a} for 5$"), "3/8: a.png for 5$");
  EXPECT_EQ(trial.expandValue("$practice"), "1");
  EXPECT_EQ(trial.expandValue("$$5 and ${x"), "$5 and ${x");
  EXPECT_EQ(trial.expandValue("$x"), "$y");
}

TEST(SpecValue, RenamingColumnPreservesExpandedText) {
  Random random(1);
  for (int iteration = 0; iteration < 500; ++iteration) {
    std::array<ScreenSpec, 1> screens;
    for (std::size_t count = random.sampleIndex(5); count > 0; --count)
      screens[0].text += std::array{"$", "${old}", "old", "{", "}", "${other}"}.at(random.sampleIndex(6));
    const std::string expected = Trial{.variables = {{"old", "1"}, {"other", "2"}}}.expandValue(screens[0].text);
    renameReferencedColumn(screens, "old", "new");
    EXPECT_EQ((Trial{.variables = {{"new", "1"}, {"other", "2"}}}.expandValue(screens[0].text)), expected);
  }
}

TEST(ResolveScreen, TakesValuesFromColumns) {
  const ResolvedScreen resolved = resolveSingleScreen({.duration_ms = "$limit",
                                                       .images = {"${item}_a.png", "", "$second"},
                                                       .image_durations_ms = {"240", "$gap", "240"},
                                                       .keys = {"$no", "Ж"},
                                                       .correct = "$answer",
                                                       .marker = "$code"},
                                                      {{"limit", "1500,5"},
                                                       {"item", "cup"},
                                                       {"second", "none"},
                                                       {"gap", "80"},
                                                       {"no", "N"},
                                                       {"answer", "ж"},
                                                       {"code", "20"}});
  EXPECT_EQ(resolved.duration_ms, 1500.5);
  EXPECT_THAT(resolved.listImages(), ElementsAre("cup_a.png"));
  EXPECT_EQ(resolved.sequence.at(1).duration_ms, 80);
  EXPECT_THAT(resolved.keys, ElementsAre("n", "ж"));
  EXPECT_EQ(resolved.yes_key, "ж");
  EXPECT_EQ(resolved.correct, "ж");
  EXPECT_EQ(resolved.marker, 20);
}

TEST(ResolveScreen, SequenceWithoutDurationPlaysOnce) {
  EXPECT_EQ(resolveSingleScreen({.images = {"a.png", "", "b.png"}, .image_durations_ms = {"50"}}).duration_ms, 150);
}

TEST(ResolveScreen, TwoRatingLabelsGoToTheEnds) {
  const ResolvedScreen resolved = resolveSingleScreen({.rating = "4", .rating_labels = {"low", "high"}});
  EXPECT_THAT(resolved.rating_labels, ElementsAre("low", "", "", "high"));
  EXPECT_THAT(resolved.keys, ElementsAre("1", "2", "3", "4"));
  EXPECT_EQ(resolved.duration_ms, std::nullopt);
}

TEST(ResolveScreen, FeedbackReportsNearestScoredScreenInPracticeOnly) {
  const std::vector<ScreenSpec> screens{
      {.name = ScreenName("probe"), .keys = {"y", "n"}, .correct = "y"},
      {.name = ScreenName("confidence"), .rating = "5"},
      {.name = ScreenName("feedback"), .duration_ms = "500", .feedback = "true", .show_if = "$practice"}};
  EXPECT_EQ(resolveScreens(screens, {.practice = true}).at(2).feedback_for, ScreenName("probe"));
  EXPECT_EQ(resolveScreens(screens, {}).size(), 2);
}

TEST(ResolveScreen, ErrorNamesScreenTrialAndColumn) {
  EXPECT_ERROR(
      resolveSingleScreen({.duration_ms = "$limit"}, {{"limit", "soon"}}),
      R"(screen "stimulus", trial 7, column "limit": duration_ms is "soon", expected a number from 1 to 3600000)");
  EXPECT_ERROR(resolveSingleScreen({.duration_ms = "$limit"}), "a column that trials.csv does not have");
  EXPECT_ERROR(resolveSingleScreen({.image = "$a", .duration_ms = "9"}, {{"a", ""}}), R"(column "a": image is empty)");
  EXPECT_ERROR(resolveSingleScreen({.image = "$a", .duration_ms = "9"}, {{"a", "../b.png"}}), "without a directory");
  EXPECT_ERROR(resolveSingleScreen({.keys = {"y", "n"}, .correct = "$a"}, {{"a", "j"}}),
               R"(column "a": correct is "j", expected none or one of: y, n)");
}

TEST(FindScreenProblem, NamesTheKeyOfEachInvalidScreen) {
  const auto find_key = [](const ScreenSpec& spec) {
    return findScreenProblem({&spec, 1}, 0).value_or(DesignProblem{.key = "valid"}).key;
  };
  EXPECT_EQ(find_key({.image = "$a", .duration_ms = "$b", .keys = {"$c", "n"}, .correct = "y"}), "valid");
  EXPECT_EQ(find_key({.name = ScreenName(""), .duration_ms = "9"}), "name");
  EXPECT_EQ(find_key({.image = "a.png"}), "duration_ms");
  EXPECT_EQ(find_key({.mouse = "press", .correct = "none"}), "duration_ms");
  EXPECT_EQ(find_key({.images = {"a", "b", "c"}, .image_durations_ms = {"1", "2"}}), "image_durations_ms");
  EXPECT_EQ(find_key({.keys = {"escape"}}), "keys");
  EXPECT_EQ(find_key({.keys = {"y", "Y"}}), "keys");
  EXPECT_EQ(find_key({.mouse = "press", .keys = {"y"}}), "keys");
  EXPECT_EQ(find_key({.mouse = "drag"}), "mouse");
  EXPECT_EQ(find_key({.rating = "12"}), "rating");
  EXPECT_EQ(find_key({.duration_ms = "9", .correct = "y"}), "correct");
  EXPECT_EQ(find_key({.duration_ms = "9", .feedback = "true"}), "feedback");
  EXPECT_EQ(find_key({.duration_ms = "9", .marker = "256"}), "marker");
  EXPECT_EQ(find_key({.duration_ms = "9", .moving_window = GazeApertureSpec{"2"}}), "moving_window");
  EXPECT_EQ(find_key({.until_gaze = GazeWaitSpec{.radius_deg = "-1"}}), "until_gaze.radius_deg");
}

TEST(ProtocolSettings, CustomFormOfPresetScoresCatchTrials) {
  const Trial catch_trial{1, "a.png", "grey.png", "a.png"};
  const Trial change_trial{2, "a.png", "grey.png", "b.png", Change::Form, "cup"};
  const auto get_answer = [](bool locate_change, const Trial& trial) {
    return resolveScreens(ProtocolSettings{.locate_change = locate_change}.toCustomTask().screens, trial).at(2).correct;
  };
  EXPECT_EQ(get_answer(true, change_trial), "cup");
  EXPECT_EQ(get_answer(false, change_trial), "press");
  EXPECT_EQ(get_answer(true, catch_trial), "none");
  EXPECT_EQ(get_answer(false, catch_trial), "none");
}

TEST(SubjectTexts, EachHasBothLanguages) {
  for (const std::string_view key : kSubjectTexts.names) {
    const SubjectText text = kSubjectTexts.parse(key, "key");
    EXPECT_NE(getPresetText(text, Language::English), "") << key;
    EXPECT_NE(getPresetText(text, Language::German), "") << key;
    EXPECT_NE(getPresetText(text, Language::German), getPresetText(text, Language::English)) << key;
  }
}

}  // namespace
}  // namespace gazewright::inline core
