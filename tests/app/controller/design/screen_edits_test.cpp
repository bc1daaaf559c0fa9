#include "app/controller/design/screen_edits.h"

#include <gmock/gmock.h>

#include "experiment/design/design_validation.h"

namespace gazewright::app {
namespace {

TEST(MakeScreen, AllKindsFormValidDesign) {
  for (const Language language : {Language::English, Language::German}) {
    ProtocolSettings protocol = ProtocolSettings::makeDefault(Task::Custom, language);
    for (std::size_t index = 0; index < kScreenKindLabels.names.size(); ++index)
      insertScreen(protocol, index, makeScreen(static_cast<ScreenKind>(index), language));
    const Trial trial{.number = 1,
                      .scene_a = "a.png",
                      .scene_b = "b.png",
                      .practice = true,
                      .variables = {{"image", "a.png"}, {"correct_key", "n"}}};
    for (const DesignProblem& problem : experiment::findDesignProblems(protocol, {&trial, 1}, {}))
      ADD_FAILURE() << problem.formatMessage();
  }
}

TEST(RenameScreen, UpdatesReferences) {
  ProtocolSettings protocol = ProtocolSettings::makeDefault(Task::Custom);
  for (const ScreenKind kind : {ScreenKind::Feedback, ScreenKind::Question, ScreenKind::Question})
    insertScreen(protocol, 0, makeScreen(kind, Language::English));
  ASSERT_EQ(protocol.screens[0].name.getText(), "question_2");
  protocol.screens[2].feedback_for = protocol.analysed_screen = "question_2";
  renameScreen(protocol, 0, "probe");
  EXPECT_EQ(protocol.screens[2].feedback_for, "probe");
  EXPECT_EQ(protocol.analysed_screen, "probe");
}

TEST(SetTask, ReplacesOnlyDefaultValues) {
  ProtocolSettings protocol{.memorize_ms = 1234};
  setTask(protocol, Task::FreeViewing);
  EXPECT_EQ(protocol.memorize_ms, 1234);
  EXPECT_EQ(protocol.instructions, ProtocolSettings::makeDefault(Task::FreeViewing).instructions);
}

TEST(SetLanguage, TranslatesOnlyBuiltinTexts) {
  ProtocolSettings protocol;
  insertScreen(protocol, 0, makeScreen(ScreenKind::Rating, Language::English));
  insertScreen(protocol, 1, {.name = ScreenName("cue"), .text = "Left"});
  setLanguage(protocol, Language::German);
  EXPECT_EQ(protocol.instructions, ProtocolSettings::makeDefault(Task::ChangeDetection, Language::German).instructions);
  EXPECT_EQ(protocol.screens[0], makeScreen(ScreenKind::Rating, Language::German));
  EXPECT_EQ(protocol.screens[1].text, "Left");
}

TEST(KeyList, SeparatesKeysAndRetainsCommaKey) {
  EXPECT_THAT(parseKeyList("y, n,ä  space"), testing::ElementsAre("y", "n", "ä", "space"));
  EXPECT_THAT(parseKeyList(formatKeyList(std::vector<SpecValue>{",", "$left key", ".", ","})),
              testing::ElementsAre(",", "${left key}", ".", ","));
}

}  // namespace
}  // namespace gazewright::app
