#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "core/base/files.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::inline core {
namespace {

class StagingDirectoryTest : public testing::Test {
 protected:
  StagingDirectoryTest() {
    writeAtomically(destination / "replaced.txt", "old");
    writeAtomically(destination / "sub/removed.txt", "old");
  }

  static Path writeStaleDirectory(const Path& parent) {
    const Path stale = parent / (".staging-" + std::string(32, 'a'));
    writeAtomically(stale / "data", "personal");
    return stale;
  }

  TemporaryDirectory temporary_directory;
  Path destination = temporary_directory / "destination";
};

TEST_F(StagingDirectoryTest, CommitAddsReplacesAndRemoves) {
  StagingDirectory staging(destination);
  writeAtomically(staging.getPath() / "replaced.txt", "new");
  writeAtomically(staging.getPath() / "a/b/added.txt", "new");
  staging.scheduleRemoval(destination / "sub/removed.txt");
  EXPECT_ERROR(staging.scheduleRemoval(temporary_directory / "outside"), "not inside");
  EXPECT_EQ(readBytes(destination / "replaced.txt"), "old");
  staging.commit();
  EXPECT_THAT(hashDirectoryFiles(destination),
              testing::ElementsAre(testing::Key("a/b/added.txt"), testing::Key("replaced.txt")));
  EXPECT_EQ(readBytes(destination / "replaced.txt"), "new");
}

TEST_F(StagingDirectoryTest, CommitReplacingAllLeavesOnlyStagedFiles) {
  StagingDirectory staging(destination);
  writeAtomically(staging.getPath() / "sub/added.txt", "new");
  staging.commitReplacingAll();
  EXPECT_THAT(hashDirectoryFiles(destination), testing::ElementsAre(testing::Key("sub/added.txt")));
}

TEST_F(StagingDirectoryTest, FailedCommitRestoresDestination) {
  const auto contents_before = hashDirectoryFiles(destination);
  {
    StagingDirectory staging(destination);
    writeAtomically(staging.getPath() / "replaced.txt", "new");
    // The second removal fails, because the first has moved its directory.
    staging.scheduleRemoval(destination / "sub");
    staging.scheduleRemoval(destination / "sub/removed.txt");
    EXPECT_ERROR(staging.commit(), "removed.txt");
  }
  EXPECT_EQ(hashDirectoryFiles(destination), contents_before);
}

TEST_F(StagingDirectoryTest, RemovesOnlyStaleDirectories) {
  const StagingDirectory active(destination);
  const Path stale_inside = writeStaleDirectory(destination);
  const Path stale_beside = writeStaleDirectory(temporary_directory.getPath());
  writeAtomically(destination / ".staging-notes/file", "the user's");
  const StagingDirectory next(destination);
  EXPECT_FALSE(std::filesystem::exists(stale_inside));
  EXPECT_FALSE(std::filesystem::exists(stale_beside));
  EXPECT_TRUE(std::filesystem::exists(active.getPath()));
  EXPECT_TRUE(std::filesystem::exists(destination / ".staging-notes/file"));
}

TEST_F(StagingDirectoryTest, StaleDirectoryCountsAsEmpty) {
  writeStaleDirectory(temporary_directory / "output");
  EXPECT_TRUE(isAbsentOrEmptyDirectory(temporary_directory / "output"));
  EXPECT_FALSE(isAbsentOrEmptyDirectory(destination));
}

TEST_F(StagingDirectoryTest, RejectsJournalEntryOutsideDestination) {
  const Path outside = temporary_directory.writeFile("outside.txt", "retained");
  writeAtomically(writeStaleDirectory(destination) / ".journal", "a../outside.txt");
  EXPECT_ERROR(rollBackInterruptedCommits(destination), "entry 1 is \"../outside.txt\"");
  EXPECT_TRUE(std::filesystem::exists(outside));
}

}  // namespace
}  // namespace gazewright::inline core
