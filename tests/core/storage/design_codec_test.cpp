#include <gmock/gmock.h>

#include <array>

#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/storage/session_codec.h"
#include "core/storage/settings_codec.h"
#include "core/storage/study_files.h"
#include "core/study/resolved_screen.h"
#include "core/study/screen_fields.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

StudySettings parseCustomSettings(const std::string& text) {
  return parseSettings("format_version = 2\n[protocol]\ntask = \"custom\"\n" + text, "s");
}

TEST(DesignCodec, ReadsTheExampleOfTheManual) {
  const std::string manual = readText(SOURCE_DIRECTORY "/docs/designing.md");
  const std::size_t start = manual.find("```toml\n") + 8;
  const ProtocolSettings protocol =
      parseSettings("format_version = 2\n" + manual.substr(start, manual.find("```", start) - start), "s").protocol;
  const Trial trial{.scene_a = "a.png", .scene_b = "b.png", .practice = true, .variables = {{"correct_key", "y"}}};
  const std::vector<ResolvedScreen> screens = resolveScreens(protocol.screens, trial);
  ASSERT_EQ(screens.size(), 4);
  EXPECT_EQ(screens[0].until_gaze.value().hold_ms, 300);
  EXPECT_EQ(screens[1].sequence.at(2).image, "b.png");
  EXPECT_EQ(screens[1].marker, 20);
  EXPECT_EQ(screens[2].rating_point_count, 5);
  EXPECT_EQ(protocol.getText(SubjectText::FeedbackCorrect), "Richtig");
}

TEST(DesignCodec, ErrorNamesLineAndKey) {
  const std::string screen = "[[screens]]\nname = \"a\"\n";
  EXPECT_ERROR(parseCustomSettings(screen + "duration = 3"), "s, line 6: unknown setting duration");
  EXPECT_ERROR(parseCustomSettings(screen + "until_gaze = { radius = 3 }"), "s, line 6: unknown setting radius");
  EXPECT_ERROR(parseCustomSettings(screen + "keys = \"y\""), "s, line 6: screen \"a\": keys must be a list");
  EXPECT_ERROR(parseCustomSettings(screen + "duration_ms = true"),
               "line 6: screen \"a\": duration_ms must be a number");
  EXPECT_ERROR(parseCustomSettings("[[screens]]\ncross = true"), "s, line 4: a screen requires a name");
  EXPECT_ERROR(parseCustomSettings("[screens]\nname = \"a\""), "starting with [[screens]]");
  EXPECT_ERROR(parseCustomSettings("[texts]\ngoodbye = \"a\""), "s, line 5: unknown setting goodbye");
  EXPECT_ERROR(parseCustomSettings("calibration_points = 7"), "must be 5, 9 or 13");
  EXPECT_ERROR(parseSettings("format_version = 2\n" + screen, "s"), "line 2: [[screens]] requires task = \"custom\"");
}

TEST(DesignCodec, RandomDesignsRoundTripThroughTomlAndSessionRecords) {
  Random random(1);
  const auto sample_text = [&] {
    return std::array{"", "240", "0.5", "1e+16", "true", "$a b", "\"'\\\n#", "日本語", "-3"}.at(random.sampleIndex(9));
  };
  for (int iteration = 0; iteration < 50; ++iteration) {
    SessionRecord session;
    ProtocolSettings& protocol = session.header.settings.protocol = ProtocolSettings::makeDefault(Task::Custom);
    protocol.texts[SubjectText::End] = sample_text();
    protocol.blocks = {{sample_text(), sample_text(), true, false, false}, {sample_text()}};
    for (int index = 0; index < 3; ++index) {
      ScreenSpec& screen = protocol.screens.emplace_back(ScreenName(sample_text()));
      screen.images.resize(random.sampleIndex(3));
      screen.image_durations_ms.resize(random.sampleIndex(3));
      screen.keys.resize(random.sampleIndex(3));
      if (random.sampleBernoulli(0.5)) screen.until_gaze.emplace();
      if (random.sampleBernoulli(0.5)) screen.saccade_change.emplace();
      if (random.sampleBernoulli(0.5)) screen.moving_mask.emplace();
      forEachSpecValue(screen, [&](SpecValue& value, FieldType /*type*/) { value = sample_text(); });
    }
    const SessionHeader decoded = decodeRecords(encodeRecords(session), kFormatVersion).header;
    EXPECT_EQ(decoded.settings, session.header.settings) << toToml(session.header.settings);
    EXPECT_EQ(decoded.stored_screens, protocol.screens);
  }
}

TEST(DesignCodec, PresentationRecordsRoundTrip) {
  SessionRecord session{.trials = {{.presentations = {{.response = ResponseRecord{"click", 812.5, Point{3, 4}},
                                                       .is_correct = false,
                                                       .gaze_reached_ms = 410,
                                                       .other_images = {{"b.png", "file", "pixels"}},
                                                       .image_onsets = {{10, "b.png"}, {250, ""}},
                                                       .contingent_updates = {{100, 104.5}}}}}}};
  session.header.list = "B";
  session.header.plan = {{.repetition = 2}};
  const SessionRecord decoded = decodeRecords(encodeRecords(session), kFormatVersion);
  const Presentation& presentation = decoded.trials.at(0).presentations.at(0);
  EXPECT_EQ(decoded.header.list, "B");
  EXPECT_EQ(decoded.header.plan, session.header.plan);
  EXPECT_EQ(presentation.response, (ResponseRecord{"click", 812.5, Point{3, 4}}));
  EXPECT_EQ(presentation.is_correct, false);
  EXPECT_EQ(presentation.gaze_reached_ms, 410);
  EXPECT_EQ(presentation.other_images.at(0).pixel_hash, "pixels");
  EXPECT_EQ(presentation.image_onsets.at(1).time_ms, 250);
  EXPECT_EQ(presentation.contingent_updates.at(0).getDelayMs(), 4.5);
}

TEST(DesignCodec, DisplayedNumbersKeepTheirSpelling) {
  const TemporaryDirectory directory;
  const StudyLayout study{directory.getPath()};
  directory.writeFile("study.toml",
                      "format_version = 2\n[protocol]\ntask = \"custom\"\n[[screens]]\nname = \"offer\"\n"
                      "text = \"${price} EUR\"\nduration_ms = 500\n");
  directory.writeFile("trials.csv", "trial;Price;weight\n1;1,50;1,50\n;;\n2;+2;2\n");
  const std::vector<Trial> trials = readTrials(study);
  ASSERT_EQ(trials.size(), 2);
  EXPECT_EQ(trials[0].variables, (Variables{{"Price", "1,50"}, {"weight", "1.5"}}));
  EXPECT_EQ(trials[1].variables, (Variables{{"Price", "+2"}, {"weight", "2"}}));
  writeTrials(study, trials);
  EXPECT_EQ(readTrials(study), trials);
}

TEST(DesignCodec, CustomTrialListMayUseBuiltinNamesForItsOwnFactors) {
  const TemporaryDirectory directory;
  const char* text = "trial,scene_a,distractor,change,word\n1,a.png,high,yes,Haus\n2,b.png,0.5,none,Baum\n";
  const Path path = directory.writeFile("trials.csv", text);
  const std::vector<Trial> trials = readTrialList(path, Task::Custom);
  EXPECT_EQ(trials.at(0).variables, (Variables{{"distractor", "high"}, {"change", "yes"}, {"word", "Haus"}}));
  EXPECT_THAT(trials[0].getImages({}), testing::ElementsAre("a.png"));
  writeTrialList(path, trials, Task::Custom);
  EXPECT_EQ(readBytes(path), text);
  EXPECT_EQ(readTrialList(directory.writeFile("bare.csv", "trial\n1\n2\n"), Task::Custom).size(), 2);
}

}  // namespace
}  // namespace gazewright::inline core
