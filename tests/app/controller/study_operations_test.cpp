#include <gmock/gmock.h>

#include <ranges>
#include "app/controller/clipboard_cells.h"
#include "app/controller/protocol.h"
#include "app/controller/status_messages.h"
#include "app/controller/study_export.h"
#include "core/base/random.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ExportStudyWithKeyFile, PreservesExistingPseudonymKey) {
  const TemporaryDirectory temp_directory;
  const Path study = writeShortStudy(temp_directory / "study").root;
  runAndParseTable({"run", study, "--subject", "first one", "--source", "virtual", "--headless"});
  const Path existing_key_file = temp_directory.writeFile("bids key.csv", "earlier");
  EXPECT_THAT(exportStudyWithKeyFile(study, {}, {temp_directory / "bids"}, {}), HasSubstr("bids key 2.csv"));
  EXPECT_EQ(readText(existing_key_file), "earlier");
  EXPECT_THAT(readText(temp_directory / "bids key 2.csv"), HasSubstr("first one"));
}

TEST(SaveRunSettings, SavesOnlyConfirmedGeometryOfLiveEyeTracker) {
  const TemporaryDirectory temp_directory;
  const StudyLayout study = writeShortStudy(temp_directory / "study");
  experiment::RunRequest request{
      .study = study.root, .subject = "s1", .source = "mouse", .screen = ScreenGeometry{.distance_mm = 777}};
  saveRunSettings(request, readSettings(study), {}, true);
  request.source = "camera:0";
  EXPECT_ERROR(saveRunSettings(request, readSettings(study), {}, false), "not confirmed");
  EXPECT_NE(readSettings(study).screen.value().distance_mm, 777);
  saveRunSettings(request, readSettings(study), {}, true);
  EXPECT_EQ(readSettings(study).screen.value().distance_mm, 777);
}

class SaveProtocolTest : public testing::Test {
 protected:
  TemporaryDirectory temp_directory;
  StudyLayout study = writeShortStudy(temp_directory / "study", {.trial_count = 3});
  ProtocolFiles original = readProtocolFiles(study);
  ProtocolFiles first = original;
  ProtocolFiles second = original;
};

TEST_F(SaveProtocolTest, RetainsConcurrentEdits) {
  first.settings.protocol.instructions = "Two\nlines";
  first.settings.analysis.eye = Eye::Left;
  first.trials[0].variables["load"] = "high";
  first.trials.emplace_back(original.trials[0]).number = 4;
  second.settings.protocol.search_ms = 1234;
  second.trials[0].practice = true;
  second.trials[2] = original.trials[1];
  second.trials[2].number = 4;
  saveProtocol(study, original, first);
  saveProtocol(study, original, second);

  const auto [settings, trials] = readProtocolFiles(study);
  EXPECT_EQ(settings.protocol.instructions, "Two\nlines");
  EXPECT_EQ(settings.analysis.eye, Eye::Left);
  EXPECT_EQ(settings.protocol.search_ms, 1234);
  EXPECT_EQ(settings.screen, original.settings.screen);
  EXPECT_THAT(trials | std::views::transform(&Trial::number) | std::ranges::to<std::vector>(), ElementsAre(1, 2, 4, 5));
  EXPECT_TRUE(trials.at(0).practice);
  EXPECT_EQ(trials.at(0).variables.getValue("load"), "high");
  EXPECT_EQ(trials.at(3).scene_a, "2a.png");
}

TEST_F(SaveProtocolTest, RejectsConflictingEditWithoutWriting) {
  first.settings.protocol.search_ms = 2000;
  second.settings.protocol.search_ms = 3000;
  second.trials.pop_back();
  saveProtocol(study, original, first);
  EXPECT_ERROR(saveProtocol(study, original, second), "search_ms was changed elsewhere");
  EXPECT_EQ(readSettings(study).protocol.search_ms, 2000);
  EXPECT_EQ(readTrials(study).size(), 3);
}

TEST_F(SaveProtocolTest, OverwritesOnlyConflictingValues) {
  first.settings.protocol = original.settings.protocol.toCustomTask();
  first.settings.protocol.break_every = 5;
  first.settings.camera.gain = 3;
  first.trials[0].scene_a = "first.png";
  second.settings.protocol.break_every = 7;
  second.trials[0].scene_a = "second.png";
  saveProtocol(study, original, first);
  saveProtocol(study, original, second, OnConflict::Overwrite);
  first.settings.protocol.break_every = 7;
  EXPECT_EQ(readSettings(study), first.settings);
  EXPECT_EQ(readTrials(study).at(0).scene_a, "second.png");
}

TEST(ClipboardCells, RetainsEmptyCellsAndUnbalancedQuotes) {
  EXPECT_EQ(parseClipboardCells("a\t\r\n\r\n\"5\" disc\t\"x\ty\"\r\n"),
            (CellBlock{{"a", ""}, {""}, {"\"5\" disc", "x\ty"}}));
}

TEST(ClipboardCells, RoundTripsRandomBlocks) {
  constexpr std::string_view kAlphabet = "a \t\r\n\"";
  Random random(5);
  for (int iteration = 0; iteration < 300; ++iteration) {
    CellBlock rows(1 + random.sampleIndex(3), std::vector<std::string>(1 + random.sampleIndex(3)));
    for (std::string& cell : std::views::join(rows)) {
      for (std::size_t length = random.sampleIndex(4); length > 0; --length)
        cell += kAlphabet[random.sampleIndex(kAlphabet.size())];
    }
    ASSERT_EQ(parseClipboardCells(formatClipboardCells(rows)), rows);
  }
}

TEST(TruncateLines, CountsOmittedLines) {
  EXPECT_THAT(truncateLines({"a", "b"}, 2), ElementsAre("a", "b"));
  EXPECT_THAT(truncateLines({"a", "b", "c"}, 1), ElementsAre("a", "And 2 more."));
  EXPECT_THAT(truncateLines({"a", "b"}, 1, "warning"), ElementsAre("a", "And 1 more warning."));
}

}  // namespace
}  // namespace gazewright::app
