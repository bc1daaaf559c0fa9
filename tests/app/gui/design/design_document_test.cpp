#include "app/controller/design/design_document.h"

#include <gmock/gmock.h>

#include <optional>

#include "app/controller/design/trial_table.h"
#include "core/storage/study_files.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

class DesignDocumentTest : public testing::Test {
 protected:
  DesignDocumentTest() { document->openStudy(loadStudy(study.root)); }

  void setBreakInterval(int trial_count) {
    document->applyEdit("", [=](ProtocolFiles& files) { files.settings.protocol.break_every = trial_count; });
  }

  TemporaryDirectory temp_directory;
  StudyLayout study = writeShortStudy(temp_directory / "study", {.trial_count = 3});
  std::optional<DesignDocument> document{std::in_place};
};

TEST_F(DesignDocumentTest, DestructionSavesEditMadeDuringSave) {
  setBreakInterval(5);
  document->synchronise();
  setBreakInterval(6);
  document.reset();
  EXPECT_EQ(readSettings(study).protocol.break_every, 6);
}

TEST_F(DesignDocumentTest, NeverReusesNumberOfRemovedTrial) {
  document->applyEdit("", [](ProtocolFiles& files) { files.trials.pop_back(); });
  ASSERT_TRUE(document->saveAndWait());
  EXPECT_EQ(document->getNextTrialNumber(), 4);
  document->openStudy(loadStudy(study.root));
  EXPECT_EQ(document->getNextTrialNumber(), 4);
}

TEST_F(DesignDocumentTest, RetainsExternalChangeThroughOverlappingSaves) {
  std::vector<Trial> trials = readTrials(study);
  trials[1].practice = true;
  writeTrials(study, trials);
  setBreakInterval(5);
  document->synchronise();
  setBreakInterval(6);
  ASSERT_TRUE(document->saveAndWait());
  EXPECT_EQ(readSettings(study).protocol.break_every, 6);
  EXPECT_EQ(readTrials(study), trials);
  EXPECT_EQ(document->getTrials(), trials);
}

TEST_F(DesignDocumentTest, DiscardingConflictAdoptsStoredValue) {
  StudySettings settings = readSettings(study);
  settings.protocol.break_every = 9;
  writeSettings(study, settings);
  setBreakInterval(5);
  EXPECT_FALSE(document->saveAndWait());
  EXPECT_EQ(document->getProtocol().break_every, 5);
  document->discardUnsavedEdits();
  waitUntil("the document", [&] { return !document->isBusy(); });
  EXPECT_EQ(document->getProtocol().break_every, 9);
}

TEST_F(DesignDocumentTest, RejectsCellThatPresetCannotRead) {
  const auto set_change = [](ProtocolFiles& files) { setTrialCell(files.trials[1], "change", "yes"); };
  EXPECT_ERROR(document->applyEdit("", set_change), "trial 2: change");
  EXPECT_FALSE(document->hasUnsavedEdits());
}

}  // namespace
}  // namespace gazewright::app
