#include <gmock/gmock.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QString>
#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/storage/study_files.h"
#include "core/storage/study_loader.h"
#include "core/storage/study_write_lock.h"
#include "core/storage/subject_deletion.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

bool isEnteringDirectoryChange(pid_t process) {
  constexpr std::array<unsigned long, 7> kSystemCalls{SYS_rename, SYS_renameat, SYS_renameat2, SYS_link,
                                                      SYS_linkat, SYS_unlink,   SYS_unlinkat};
  __ptrace_syscall_info info{};
  return ptrace(PTRACE_GET_SYSCALL_INFO, process, sizeof info, &info) > 0 && info.op == PTRACE_SYSCALL_INFO_ENTRY &&
         std::ranges::contains(kSystemCalls, info.entry.nr);
}

// Runs the program, and kills it when its main thread has renamed, linked or deleted `change_count` files. Returns
// false if it exits before that.
bool killAfterDirectoryChanges(std::vector<std::string> arguments, int change_count) {
  arguments.insert(arguments.begin(), PROGRAM);
  std::vector<char*> argument_pointers;
  argument_pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argument_pointers.push_back(argument.data());
  argument_pointers.push_back(nullptr);
  const pid_t process = fork();
  if (process == 0) {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0) execv(argument_pointers[0], argument_pointers.data());
    _exit(1);
  }
  int status = 0;
  waitpid(process, &status, 0);
  if (!WIFSTOPPED(status)) throw Error("{} cannot be traced", arguments[0]);
  ptrace(PTRACE_SETOPTIONS, process, nullptr, PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL);
  while (ptrace(PTRACE_SYSCALL, process, nullptr, nullptr) == 0 && waitpid(process, &status, 0) > 0 &&
         WIFSTOPPED(status)) {
    if (!isEnteringDirectoryChange(process) || change_count-- > 0) continue;
    kill(process, SIGKILL);
    waitpid(process, &status, 0);
    return true;
  }
  return false;
}

class StudyWritersTest : public testing::Test {
 protected:
  StudyWritersTest() { resetStudy(); }

  void resetStudy() const {
    std::filesystem::remove_all(study.root);
    std::filesystem::copy(released_study.root, study.root, std::filesystem::copy_options::recursive);
  }

  // Returns the subject key of each session, by UUID.
  static std::map<std::string, std::string> loadSubjectKeys(const StudyLayout& layout) {
    std::map<std::string, std::string> keys;
    for (const Session& session : loadStudy(layout.root).sessions)
      keys[session.record.header.uuid] = session.record.header.subject_key;
    return keys;
  }

  TemporaryDirectory temporary_directory;
  StudyLayout released_study{SOURCE_DIRECTORY "/tests/data/format-1"};
  StudyLayout study{temporary_directory / "study"};
};

TEST_F(StudyWritersTest, RejectedCommandsDoNotMigrate) {
  const Path missing = temporary_directory / "missing";
  for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
           {"exclude", study.root, "--subject", "nobody", "--reason", "x"},
           {"exclude", study.root, "--rule", "data_loss", "--limit", "25", "--reason", "x"},
           {"shift", study.root, "--subject", "s1", "--trials", "9", "--dx", "1", "--reason", "x"},
           {"recalibrate", study.root, "--subject", "s1", "--drop", "1,2,3,4,5,6,7,8", "--reason", "x"},
           {"forget", study.root, "--subject", "nobody"},
           {"merge", study.root, missing},
           {"import", study.root, missing},
           {"classes", study.root, "--from", missing},
           {"run", study.root, "--subject", "S1", "--source", "virtual", "--headless"}}) {
    EXPECT_EQ(runProgram(command).exit_code, 1) << command.front();
    ASSERT_EQ(hashDirectoryFiles(study.root), hashDirectoryFiles(released_study.root)) << command.front();
  }
}

TEST_F(StudyWritersTest, EveryWriterMigratesAndRetainsKeysAndSessionFiles) {
  const auto keys = loadSubjectKeys(released_study);
  const Path classes = temporary_directory.writeFile("classes.csv", "image,class\npair01_a.png,kitchen\n");
  for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
           {"exclude", study.root, "--subject", "S1", "--reason", "x"},
           {"exclude", study.root, "--rule", "fixations", "--limit", "2", "--reason", "x"},
           {"recalibrate", study.root, "--subject", "s1", "--undo"},
           {"classes", study.root, "--from", classes},
           {"run", study.root, "--subject", "s1", "--sitting", "2", "--source", "virtual", "--headless"}}) {
    SCOPED_TRACE(command.front());
    resetStudy();
    runAndParseTable(command);
    EXPECT_EQ(readFormatVersion(study), 2);
    EXPECT_THAT(loadSubjectKeys(study), testing::IsSupersetOf(keys));
    EXPECT_EQ(SubjectIndex(study).getSubjects().size(), 2);
    EXPECT_THAT(hashDirectoryFiles(study.getSessionsDirectory()),
                testing::IsSupersetOf(hashDirectoryFiles(released_study.getSessionsDirectory())));
  }
}

TEST_F(StudyWritersTest, FitMigratesAndForgetDeletesItsWeights) {
  std::filesystem::remove_all(study.getModelsDirectory());
  runAndParseTable({"fit", study.root, "--model", "combination"});
  EXPECT_EQ(readFormatVersion(study), 2);
  EXPECT_THAT(runProgram({"forget", study.root, "--subject", "s1"}).err, testing::HasSubstr("combination.json"));
  EXPECT_TRUE(std::filesystem::is_empty(study.getModelsDirectory()));
}

TEST_F(StudyWritersTest, ConcurrentCommandsAllTakeEffect) {
  std::list<Program> programs;
  for (const char* trial : {"1", "2"}) {
    programs.emplace_back(std::vector<std::string>{"exclude", study.root, "--subject", "s1", "--trials", trial,
                                                   "--reason", "concurrent"});
    programs.emplace_back(std::vector<std::string>{"shift", study.root, "--subject", "s1", "--trials", trial, "--dx",
                                                   "1", "--reason", "concurrent"});
  }
  for (const char* measure : {"fixations", "drift_deg"}) {
    programs.emplace_back(
        std::vector<std::string>{"exclude", study.root, "--rule", measure, "--limit", "2", "--reason", "concurrent"});
  }
  for (Program& program : programs) EXPECT_EQ(program.waitForExit().exit_code, 0);
  const auto count_edits = [&](const char* name) {
    return QString::fromStdString(readText(study.getCorrectionsDirectory() / name)).count("concurrent");
  };
  EXPECT_EQ(count_edits("67ebb7ec-fd81-4152-853c-c21fffe03790.csv"), 4);
  EXPECT_EQ(count_edits("rules.csv"), 2);
}

TEST_F(StudyWritersTest, MergesVersionOneStudy) {
  const StudyLayout merged{temporary_directory / "merged"};
  runAndParseTable({"new", merged.root, "--empty"});
  ASSERT_EQ(runProgram({"merge", merged.root, study.root}).exit_code, 0);
  EXPECT_EQ(hashDirectoryFiles(study.root), hashDirectoryFiles(released_study.root));
  EXPECT_EQ(loadSubjectKeys(merged), loadSubjectKeys(released_study));
  for (const char* table : {"fixations", "exclusions"}) {
    EXPECT_EQ(runAndParseTable({"export", merged.root, "--table", table}),
              runAndParseTable({"export", study.root, "--table", table}));
  }
}

// `forget` on a version 1 study migrates, and then adds, replaces and deletes files in one commit.
TEST_F(StudyWritersTest, KillAtEachFileOperationLeavesOldOrNewStudy) {
  const std::vector<std::string> command{"forget", study.root, "--subject", "s1"};
  {
    const StudyWriteLock migration(study);
  }
  const auto old_contents = hashDirectoryFiles(study.root);
  ASSERT_EQ(runProgram(command).exit_code, 0);
  const auto new_contents = hashDirectoryFiles(study.root);
  std::map<std::size_t, int> kill_counts_by_session_count;
  for (int change_count = 0; resetStudy(), killAfterDirectoryChanges(command, change_count); ++change_count) {
    SCOPED_TRACE(change_count);
    const Study loaded = loadStudy(study.root);
    ++kill_counts_by_session_count[loaded.sessions.size()];
    EXPECT_THAT(loaded.warnings, testing::IsEmpty());
    {
      const StudyWriteLock next_writer(study);
    }
    auto contents = hashDirectoryFiles(study.root);
    // QSaveFile links its temporary file before the rename. No program reads that file.
    std::erase_if(contents, [](const auto& entry) { return entry.first.stem() == "study.toml"; });
    ASSERT_EQ(contents, loaded.sessions.size() == 2 ? old_contents : new_contents);
  }
  EXPECT_GT(kill_counts_by_session_count[1], 0);
  EXPECT_GT(kill_counts_by_session_count[2], 10);
}

TEST_F(StudyWritersTest, KilledImportNeverBlocksRetry) {
  const Path dataset = temporary_directory / "dataset";
  runAndParseTable({"export", study.root, "--dataset", dataset, "--subjects", "s1", "--images", "pair01_a.png"});
  const Path destination = temporary_directory / "imported";
  const std::vector<std::string> command{"import", destination, dataset};
  std::filesystem::create_directory(destination);
  int change_count = 0;
  for (; killAfterDirectoryChanges(command, change_count); change_count += 3) {
    SCOPED_TRACE(change_count);
    ASSERT_EQ(runProgram(command).exit_code, 0);
    EXPECT_EQ(loadStudy(destination).sessions.size(), 1);
    for (const auto& [path, hash] : hashDirectoryFiles(destination)) EXPECT_FALSE(isStagingPath(path)) << path;
    std::filesystem::remove_all(destination);
    std::filesystem::create_directory(destination);
  }
  EXPECT_GT(change_count, 6);
}

}  // namespace
}  // namespace gazewright::app
