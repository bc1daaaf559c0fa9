#include "core/storage/study_merge.h"

#include <QImage>
#include <filesystem>
#include <string>

#include "core/storage/correction_files.h"
#include "core/storage/gaze_correction.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"
#include "tests/core/storage/subject_fixture.h"
#include "tests/support/program.h"

namespace gazewright::inline core {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class StudyMergeTest : public StudyCopiesTest {
 protected:
  using enum TrialCorrection::Action;

  // Also checks that `other` is unchanged, and that a second merge changes nothing.
  MergeSummary mergeTwice() const {
    const auto other_contents = hashDirectoryFiles(other.root);
    MergeSummary summary = mergeStudies(study, other);
    const auto merged_contents = hashDirectoryFiles(study.root);
    EXPECT_EQ(mergeStudies(study, other).formatSummary(),
              MergeSummary{.withdrawn_session_count = summary.withdrawn_session_count}.formatSummary());
    EXPECT_EQ(hashDirectoryFiles(study.root), merged_contents);
    EXPECT_EQ(hashDirectoryFiles(other.root), other_contents);
    return summary;
  }
};

TEST_F(StudyMergeTest, RetainsSessionsCorrectionsAndVariablesOfBoth) {
  const std::string common_uuid = addSession(study, "common");
  copyStudyToOther();
  addSession(study, "local");
  const std::string added_uuid = addSession(other, "added", 1, "new.png");
  writeAtomically(requireSession(other, "added", 1).replace_extension(".video.mkv"), "eye video");
  writeAoiFile(
      copyStimulusImage(readStimulus(other.getStimuliDirectory() / "1b.png"), other.getStimuliDirectory() / "new.png"));
  writeTrialCorrections(study, common_uuid, {{1, Exclude, "sneezed"}});
  writeTrialCorrections(other, common_uuid, {{1, Exclude, "coughed"}, {1, Shift, "drift", {3, 4}}});
  writeGazeCorrection(other, added_uuid, GazeCorrection{"blinked"});
  writeExclusionRules(study, {{QualityMeasure::Accuracy, 1, "local"}});
  writeExclusionRules(other, {{QualityMeasure::Fixations, 3, "other"}});
  writeAtomically(study.getSubjectsPath(), "subject,age\ncommon,30\nlocal,40\n");
  writeAtomically(other.getSubjectsPath(), "subject,group,Age\nCommon,x,\nadded,y,50\n");

  EXPECT_EQ(mergeTwice().formatSummary(), "added 1 session, 1 image and 4 corrections");
  EXPECT_THAT(loadSessionLabels(), ElementsAre("added/1", "common/1", "local/1"));
  EXPECT_THAT(readTrialCorrections(study, common_uuid),
              ElementsAre(TrialCorrection{1, Exclude, "sneezed; coughed"}, TrialCorrection{1, Shift, "drift", {3, 4}}));
  EXPECT_EQ(readGazeCorrection(study, added_uuid).value().reason, "blinked");
  EXPECT_EQ(readExclusionRules(study).size(), 2);
  EXPECT_EQ(readText(study.getSubjectsPath()), "subject,age,group\ncommon,30,x\nlocal,40,\nadded,50,y\n");
  EXPECT_EQ(readStimulus(study.getStimuliDirectory() / "new.png").aois.size(), 3);
  EXPECT_EQ(readBytes(requireSession(study, "added", 1).replace_extension(".video.mkv")), "eye video");
}

TEST_F(StudyMergeTest, AppliesWithdrawalsOfBoth) {
  for (const char* id : {"a", "b", "c"}) addSession(study, id);
  writeAtomically(study.getSubjectsPath(), "subject,age\na,1\nb,2\nc,3\n");
  copyStudyToOther();
  addSession(other, "a", 2);
  addSession(study, "b", 2);
  deleteSubjectData(study, "a");
  deleteSubjectData(other, "b");
  writeAtomically(study.getModelsDirectory() / "combination.json", "{}");

  const MergeSummary summary = mergeTwice();
  EXPECT_EQ(summary.withdrawn_session_count, 2);
  EXPECT_EQ(summary.deletion.session_count, 2);
  EXPECT_THAT(summary.deletion.model_files, ElementsAre("combination.json"));
  EXPECT_EQ(listSessionFiles(study.getSessionsDirectory()).size(), 1);
  EXPECT_EQ(readText(study.getSubjectsPath()), "subject,age\nc,3\n");
  EXPECT_EQ(readWithdrawals(study).getCount(), 2);
}

TEST_F(StudyMergeTest, SubjectsWithSharedIdRetainTheirSessionsAndVariables) {
  const std::string local_id = makeUniqueId("s1", addSession(study, "s1"));
  const std::string other_id = makeUniqueId("s1", addSession(other, "s1"));
  addSession(other, "s1", 2);
  writeAtomically(study.getSubjectsPath(), "subject,age\ns1,20\n");
  writeAtomically(other.getSubjectsPath(), "subject,age\ns1,60\n");
  mergeTwice();
  EXPECT_THAT(loadSessionLabels(), UnorderedElementsAre(local_id + "/1", other_id + "/1", other_id + "/2"));
  EXPECT_EQ(readSubjectTable(study).getVariables(other_id).getValue("age"), "60");

  EXPECT_EQ(deleteSubjectData(study, other_id).session_count, 2);
  mergeTwice();
  EXPECT_THAT(loadSessionLabels(), ElementsAre("s1/1"));
  EXPECT_EQ(readText(study.getSubjectsPath()), "subject,age\ns1,20\n");
}

TEST_F(StudyMergeTest, RecordingImportedIntoBothCountsOnce) {
  std::string uuid;
  std::string other_uuid;
  for (const auto& [layout, session_uuid] : {std::pair(study, &uuid), std::pair(other, &other_uuid)}) {
    SessionRecord session = makeSession(layout, {"s1", makeSubjectKey()}, 1);
    session.header.content_hash = "0123";
    SessionFile::create(layout.getSessionsDirectory(), session);
    *session_uuid = session.header.uuid;
  }
  writeTrialCorrections(other, other_uuid, {{1, Exclude, "asleep"}});
  mergeTwice();
  EXPECT_THAT(loadSessionLabels(), ElementsAre("s1/1"));
  EXPECT_EQ(readTrialCorrections(study, uuid).size(), 1);
}

TEST_F(StudyMergeTest, ResumedCopyReplacesShorterOne) {
  addSession(study, "s1");
  copyStudyToOther();
  SessionFile(requireSession(other, "s1", 1), SessionFile::Mode::Append)
      .appendBatch({{encodeRecord(1, TrialRecord{.number = 2, .status = TrialStatus::Complete})}});
  EXPECT_EQ(mergeStudies(other, study).session_count, 0);
  EXPECT_EQ(mergeTwice().session_count, 1);
  EXPECT_EQ(loadStudy(study.root).sessions.at(0).record.trials.size(), 2);
  EXPECT_EQ(listSessionFiles(study.getSessionsDirectory()).size(), 1);
}

TEST_F(StudyMergeTest, ListsAllConflictsAndWritesNothing) {
  const std::string uuid = addSession(study, "s1");
  copyStudyToOther();
  addSession(other, "s2");
  const Path image = other.getStimuliDirectory() / "1a.png";
  QImage changed_image = readImage(image);
  changed_image.invertPixels();
  writeImage(image, changed_image);
  writeTrialCorrections(study, uuid, {{1, Exclude, "reason"}});
  writeTrialCorrections(other, uuid, {{1, Keep, "reason"}});
  writeGazeCorrection(study, uuid, GazeCorrection{"first"});
  writeGazeCorrection(other, uuid, GazeCorrection{"second"});
  writeExclusionRules(study, {{QualityMeasure::Accuracy, 1, "reason"}});
  writeExclusionRules(other, {{QualityMeasure::Accuracy, 2, "reason"}});
  writeAtomically(study.getSubjectsPath(), "subject,age\ns1,20\n");
  writeAtomically(other.getSubjectsPath(), "subject,age\ns1,21\n");

  const auto contents_before = hashDirectoryFiles(study.root);
  for (const char* text : {"5 conflicts", "subject s1, sitting 1, trial 1", "different recalibrations",
                           "accuracy_deg above 2", "age is \"20\", but \"21\"", "1a.png: the two studies"}) {
    EXPECT_ERROR(mergeStudies(study, other), text);
  }
  EXPECT_ERROR(mergeStudies(study, {study.root / "."}), "with itself");
  EXPECT_ERROR(mergeStudies(study, {temporary_directory / "absent"}), "absent: not a study");
  EXPECT_EQ(hashDirectoryFiles(study.root), contents_before);
}

}  // namespace
}  // namespace gazewright::inline core
