#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "core/base/random.h"
#include "core/storage/correction_files.h"
#include "core/storage/gaze_correction.h"
#include "core/storage/study_edits.h"
#include "core/storage/study_write_lock.h"
#include "core/storage/subject_deletion.h"
#include "tests/core/storage/subject_fixture.h"
#include "tests/support/program.h"

namespace gazewright::inline core {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;
using SubjectsTest = StudyCopiesTest;

TEST(FoldSubjectId, IgnoresCaseSpacesAndUnicodeForm) {
  for (const char* id : {"S01", "s 01", "s01\u00a0", "s\u200b01", "\uff53\uff10\uff11"})
    EXPECT_EQ(foldSubjectId(id), "s01") << id;
  EXPECT_EQ(foldSubjectId("E\u0301"), "\u00e9");
  EXPECT_EQ(foldSubjectId("Gro\u00df"), "gross");
  for (const char* id : {"s1", "s-01", "\u015b01"}) EXPECT_NE(foldSubjectId(id), "s01") << id;
}

TEST(FoldSubjectId, IsIdempotent) {
  constexpr std::array kParts{"a", "E", " ", "\u0301", "\u00df", "\u03a3", "\u03c2", "\u00a0", "\ufb01", "7", "\u200d"};
  Random random(1);
  for (int iteration = 0; iteration < 500; ++iteration) {
    std::string id;
    for (int index = 0; index < 6; ++index) id += kParts.at(random.sampleIndex(kParts.size()));
    EXPECT_EQ(foldSubjectId(foldSubjectId(id)), foldSubjectId(id)) << id;
  }
}

// Published datasets depend on these values, which were computed with Python's hashlib.
TEST(MakePseudonym, IsFixedForKey) {
  EXPECT_EQ(deriveSubjectKey("67ebb7ec-fd81-4152-853c-c21fffe03790"), "7d7f20745276f3cb88941191a9c32110");
  EXPECT_EQ(makePseudonym("7d7f20745276f3cb88941191a9c32110"), "kgqcznvqkr");
}

TEST_F(SubjectsTest, NewSessionAdoptsSpellingAndKey) {
  addSession(study, "s01");
  addSession(study, "S 01", 2);
  EXPECT_THAT(loadSessionLabels(), ElementsAre("s01/1", "s01/2"));
  SubjectIndex index(study);
  EXPECT_EQ(index.getSubjects().at(0).identifiers.keys.size(), 1);
  const SubjectIdentity added = index.resolveIdentity("New");
  EXPECT_EQ(index.resolveIdentity("NEW"), added);
  EXPECT_NE(added.key, index.resolveIdentity("s01").key);
  EXPECT_EQ(findTrials(loadStudy(study.root), "S01", {}, {}).size(), 2);
  EXPECT_EQ(deleteSubjectData(study, "S01\u00a0").session_count, 2);
}

TEST_F(SubjectsTest, DifferentSittingsFromTwoCopiesAreOneSubject) {
  addSession(study, "s1");
  addSession(other, "s1", 2);
  copySessionsFromOther();
  EXPECT_THAT(loadSessionLabels(), ElementsAre("s1/1", "s1/2"));
}

TEST_F(SubjectsTest, RepeatedSittingOfOnePersonIsRenumbered) {
  addSession(study, "s1");
  copyStudyToOther();
  addSession(study, "s1", 2);
  addSession(other, "s1", 2);
  copySessionsFromOther();
  EXPECT_THAT(loadSessionLabels(), UnorderedElementsAre("s1/1", "s1/2", "s1/3"));
}

TEST_F(SubjectsTest, DeletesAllOfOneSubjectWithSharedIdAndNothingElse) {
  const std::string deleted_id = makeUniqueId("s1", addSession(study, "s1"));
  addSession(study, "s1", 2);
  const std::string retained_uuid = addSession(other, "S1");
  const std::string retained_id = makeUniqueId("S1", retained_uuid);
  copySessionsFromOther();
  EXPECT_THAT(loadSessionLabels(), UnorderedElementsAre(deleted_id + "/1", deleted_id + "/2", retained_id + "/1"));
  EXPECT_ERROR(deleteSubjectData(study, "s1"), retained_id);

  const SubjectDeletion deletion = deleteSubjectData(study, deleted_id);
  EXPECT_EQ(deletion.session_count, 2);
  EXPECT_THAT(deletion.same_id_subjects, ElementsAre(retained_id));
  EXPECT_THAT(loadSessionLabels(), ElementsAre("S1/1"));
}

TEST_F(SubjectsTest, AmbiguousSessionsWithoutKeysAreNeverPooled) {
  std::vector<std::string> uuids;
  for (const int sitting : {1, 1, 2}) {
    const SessionRecord session = makeSession(study, {"s1", ""}, sitting);
    SessionFile::create(study.getSessionsDirectory(), session);
    uuids.push_back(session.header.uuid);
  }
  deleteSubjectData(study, makeUniqueId("s1", uuids[0]));
  EXPECT_THAT(loadSessionLabels(),
              ElementsAre(makeUniqueId("s1", uuids[1]) + "/1", makeUniqueId("s1", uuids[2]) + "/2"));
}

TEST_F(SubjectsTest, DeletionLeavesNoNameOrFileOfSubject) {
  addSession(study, "anna10", 1, "shared-blank.png");
  const std::string uuid = addSession(study, "anna1", 1, "anna1_t1-blank.png");
  addSession(study, "anna1", 2, "shared-blank.png");
  for (const char* name : {"shared-blank.png", "anna1_t1-blank.png"})
    std::filesystem::copy_file(study.getStimuliDirectory() / "1a.png", study.getStimuliDirectory() / name);
  writeAtomically(requireSession(study, "anna1", 1).replace_extension(".video.mkv"), "eye video");
  writeGazeCorrection(study, uuid, GazeCorrection{"reason"});
  writeAtomically(study.getSubjectsPath(), "subject,age\nANNA1,31\nanna10,42\n");
  writeAtomically(study.root / (".staging-" + std::string(32, '0')) / "sessions/anna1_3_00000000.sqlite", "partial");
  for (const char* name : {"learned.json", "com.weights", "com_groups.csv", "external/model.csv"})
    writeAtomically(study.getModelsDirectory() / name, "");

  EXPECT_THAT(deleteSubjectData(study, "anna1").formatSummary(), HasSubstr("(com.weights, learned.json)"));
  std::set<std::string> paths;
  for (const auto& [path, hash] : hashDirectoryFiles(study.root)) paths.insert(path);
  EXPECT_THAT(
      paths, testing::IsSupersetOf({"models/com_groups.csv", "models/external/model.csv", "stimuli/shared-blank.png"}));
  EXPECT_THAT(paths, testing::Each(testing::Not(testing::ContainsRegex("anna1_|corrections|learned|weights"))));
  EXPECT_EQ(readText(study.getSubjectsPath()), "subject,age\nanna10,42\n");
  EXPECT_THAT(readText(study.root / "withdrawals.json"), testing::Not(HasSubstr("anna")));
  EXPECT_THAT(loadSessionLabels(), ElementsAre("anna10/1"));
  EXPECT_EQ(loadStudy(study.root).withdrawn_count, 1);
  EXPECT_ERROR(deleteSubjectData(study, "anna1"), "no subject anna1");
}

TEST_F(SubjectsTest, DeletesCorruptSessionAndItsCorrections) {
  writeGazeCorrection(study, addSession(study, "s 1"), GazeCorrection{"reason"});
  std::filesystem::resize_file(requireSession(study, "s 1", 1), 1000);
  EXPECT_EQ(deleteSubjectData(study, "S1").session_count, 1);
  EXPECT_TRUE(std::filesystem::is_empty(study.getCorrectionsDirectory()));
  EXPECT_TRUE(std::filesystem::is_empty(study.getSessionsDirectory()));
}

TEST_F(SubjectsTest, WithdrawalHoldsAgainstCopiedFilesAndStaleSnapshots) {
  const std::string uuid = addSession(study, "s1");
  copyStudyToOther();
  addSession(other, "s1", 2);
  const Study snapshot = loadStudy(study.root);
  deleteSubjectData(study, "s1");
  EXPECT_ERROR(correctTrials({{uuid, {1}}}, {.reason = "reason"})(snapshot), "has been deleted");
  EXPECT_ERROR(writeGazeCorrection(study, uuid, GazeCorrection{"reason"}), "has been deleted");
  copySessionsFromOther();
  EXPECT_THAT(loadSessionLabels(), testing::IsEmpty());
  EXPECT_EQ(deleteSubjectData(study, "s1").session_count, 2);
  EXPECT_EQ(readWithdrawals(study).getCount(), 1);
}

TEST_F(SubjectsTest, RecordingBlocksDeletionButNotEdits) {
  const std::string uuid = addSession(study, "s1");
  {
    const SessionLock recording(study, "s1", 2);
    for (const std::string& id : {std::string("S1"), makeUniqueId("s1", uuid)})
      EXPECT_ERROR(deleteSubjectData(study, id), "another program is recording");
    EXPECT_NO_THROW(SessionLock(study, "s1", 1));
    EXPECT_NO_THROW(SessionLock(study, "s2", 2));
    correctTrials({{uuid, {1}}}, {.reason = "reason"})(loadStudy(study.root));
  }
  EXPECT_EQ(deleteSubjectData(study, "s1").session_count, 1);
}

TEST_F(SubjectsTest, CorruptWithdrawalFilesAreReportedAndRetained) {
  addSession(study, "s1");
  for (const auto& [name, text] : {std::pair("withdrawn.txt", "2x"), std::pair("withdrawals.json", "[{")}) {
    writeAtomically(study.root / name, text);
    const auto contents_before = hashDirectoryFiles(study.root);
    EXPECT_ERROR(deleteSubjectData(study, "s1"), name);
    EXPECT_EQ(hashDirectoryFiles(study.root), contents_before);
    std::filesystem::remove(study.root / name);
  }
  writeAtomically(study.root / "withdrawn.txt", "2\n");
  deleteSubjectData(study, "s1");
  EXPECT_EQ(readText(study.root / "withdrawn.txt"), "3\n");
}

TEST_F(SubjectsTest, TruncatedGazeCorrectionErrorNamesFile) {
  const std::string uuid = addSession(study, "s1");
  const Path path = getCorrectionPath(study, uuid, ".cbor");
  // A valid CBOR map whose "gaze" has 3 bytes, and the same map without its last byte.
  for (const char* bytes : {"\xa1\x64gaze\x43xyz", "\xa1\x64gaze\x43xy"}) {
    writeAtomically(path, bytes);
    EXPECT_ERROR(readGazeCorrection(study, uuid), path.string());
  }
}

TEST_F(SubjectsTest, WriteLockIsReentrantAndExcludesOtherThreads) {
  const Path counter_path = study.root / "counter.txt";
  writeAtomically(counter_path, "0");
  const auto increment_counter = [&] {
    for (int iteration = 0; iteration < 10; ++iteration) {
      const StudyWriteLock lock(study);
      const int count = std::stoi(readText(counter_path));
      {
        const StudyWriteLock nested_lock({study.root / "."});
      }
      writeAtomically(counter_path, std::to_string(count + 1));
    }
  };
  {
    const std::array threads{std::jthread(increment_counter), std::jthread(increment_counter)};
  }
  EXPECT_EQ(readText(counter_path), "20");
}

TEST_F(SubjectsTest, WriteLockOnAbsentStudyLeavesNoDirectory) {
  {
    const StudyWriteLock lock({temporary_directory / "absent"});
  }
  EXPECT_FALSE(std::filesystem::exists(temporary_directory / "absent"));
}

}  // namespace
}  // namespace gazewright::inline core
