#include <gmock/gmock.h>
#include <linux/capability.h>
#include <sys/prctl.h>

#include <QImage>

#include "core/storage/images.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Pair;
using CommandLine = std::vector<std::string>;

// Uses a copy of tests/data/format-1: two simulated subjects, two trials, and one correction of each kind. That study
// is never regenerated, because every later version must open it.
class StoredStudyTest : public testing::Test {
 protected:
  StoredStudyTest() {
    std::filesystem::copy(SOURCE_DIRECTORY "/tests/data/format-1", study, std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] CsvRows exportTable(const char* name) const {
    return runAndParseTable({"export", study, "--table", name});
  }

  // Returns one command line for each command that writes to a study.
  [[nodiscard]] std::vector<CommandLine> makeWriteCommands() const {
    const Path dataset = temp_directory / "dataset";
    runAndParseTable({"export", study, "--dataset", dataset, "--subjects", "s1"});
    writeAtomically(dataset / "fixations.csv", "image,subject,index,x_px,y_px\npair01_a.png,new,0,10,10\n");
    const Path other_study = temp_directory / "other";
    runAndParseTable({"import", other_study, dataset});
    return {{"run", study, "--subject", "s3", "--source", "virtual", "--headless"},
            {"import", study, dataset},
            {"exclude", study, "--subject", "s1", "--reason", "x"},
            {"shift", study, "--subject", "s1", "--dx", "1", "--reason", "x"},
            {"recalibrate", study, "--subject", "s1", "--reason", "x"},
            {"fit", study, "--model", "combination"},
            {"forget", study, "--subject", "s1"},
            {"merge", study, other_study},
            {"report", study, "--model", "centre", "--out", study / "report"},
            {"export", study, "--bids", study / "bids"},
            {"new", study / "inner", "--pairs", "1", "--width-px", "400", "--height-px", "225"}};
  }

  void expectAllRejected(const std::vector<CommandLine>& commands,
                         const std::function<ProgramResult(const CommandLine&)>& run_command) const {
    const auto contents_before = hashDirectoryFiles(study);
    for (const CommandLine& command : commands) {
      SCOPED_TRACE(command.front());
      const ProgramResult result = run_command(command);
      EXPECT_EQ(result.exit_code, 1);
      EXPECT_THAT(result.err, HasSubstr(study.string()));
      ASSERT_EQ(hashDirectoryFiles(study), contents_before);
    }
  }

  void setWritable(bool is_writable) const {
    using std::filesystem::perm_options;
    std::vector<Path> paths(std::filesystem::recursive_directory_iterator(study), {});
    paths.push_back(study);
    for (const Path& path : paths) {
      permissions(path, std::filesystem::perms::owner_write, is_writable ? perm_options::add : perm_options::remove);
    }
  }

  TemporaryDirectory temp_directory;
  Path study = temp_directory / "étude à deux";
};

TEST_F(StoredStudyTest, LoadsFormatOneWithoutModifyingFiles) {
  const auto contents_before = hashDirectoryFiles(study);
  EXPECT_THAT(runProgram({"export", study, "--table", "trials"}).err, testing::Not(HasSubstr(study.string())));
  const CsvRows trials = exportTable("trials");
  EXPECT_EQ(trials.size(), 4);
  EXPECT_THAT(trials, Contains(IsSupersetOf({Pair("subject", "é 2"), Pair("status", "complete"),
                                             Pair("memorize_ms", "3000"), Pair("changed_object", "little cup")})));
  EXPECT_EQ(exportTable("samples").size(), 1843 + 1829);
  EXPECT_THAT(exportTable("aois"), Contains(IsSupersetOf({Pair("aoi", "apple"), Pair("colour", "red")})));
  const CsvRows corrections = exportTable("exclusions");
  for (const char* reason : {"by hand: sneezed", "drift", "blinked at point 3"}) {
    EXPECT_THAT(corrections, Contains(Contains(Pair("reason", reason))));
  }
  EXPECT_EQ(exportTable("combination-weights").at(0).at("source"), "study");
  EXPECT_EQ(hashDirectoryFiles(study), contents_before);
}

TEST_F(StoredStudyTest, ReadOnlyDirectoryAllowsAnalysisAndRejectsWrites) {
  const CsvRows fixations = exportTable("fixations");
  const auto commands = makeWriteCommands();
  setWritable(false);
  prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);  // Enforces permissions on child processes of root.
  const bool is_read_only_enforced = QProcess::execute("test", {"-w", study.c_str()}) != 0;
  if (is_read_only_enforced) {
    EXPECT_EQ(exportTable("fixations"), fixations);
    expectAllRejected(commands, runProgram);
  }
  setWritable(true);
  if (!is_read_only_enforced) GTEST_SKIP() << "directory permissions are not enforced for this user";
}

TEST_F(StoredStudyTest, FullDiskRejectsWrites) {
  expectAllRejected(makeWriteCommands(), [](const CommandLine& command) {
    const ScopedFileSizeLimit full_disk;
    return runProgram(command);
  });
}

TEST_F(StoredStudyTest, ExcludesViewingsOfModifiedImage) {
  const Path image = study / "stimuli/pair01_a.png";
  writeImage(image, readImage(image).mirrored());
  const ProgramResult result = runProgram({"export", study, "--table", "fixations"});
  EXPECT_THAT(result.err, HasSubstr("pair01_a.png: the image has changed"));
  EXPECT_THAT(result.parseRows(),
              Contains(IsSupersetOf({Pair("image", "pair01_a.png"), Pair("excluded", "image changed")})));
}

TEST_F(StoredStudyTest, SkipsOversizedImageByItsHeader) {
  writeAtomically(study / "stimuli/pair01_a.png", "P5 20000 20000 255\n");
  const ProgramResult result = runProgram({"export", study, "--table", "trials"});
  EXPECT_EQ(result.parseRows().size(), 4);
  EXPECT_THAT(result.err, HasSubstr("pair01_a.png: "));
  EXPECT_THAT(result.err, HasSubstr("beyond the limit"));
}

TEST_F(StoredStudyTest, ReportIsIdenticalInGermanLocale) {
  ASSERT_EQ(QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", (temp_directory / "de_DE.UTF-8").c_str()}),
            0);
  for (const QString locale : {"C.UTF-8", "de_DE.UTF-8"}) {
    const CommandLine command{"report",      study,   "--model",
                              "combination", "--out", temp_directory / "reports" / locale.toStdString()};
    ASSERT_EQ(Program(command, {"LC_ALL=" + locale, QString("LOCPATH=") + temp_directory.getPath().c_str()})
                  .waitForExit()
                  .exit_code,
              0);
  }
  EXPECT_EQ(hashDirectoryFiles(temp_directory / "reports/de_DE.UTF-8"),
            hashDirectoryFiles(temp_directory / "reports/C.UTF-8"));
}

}  // namespace
}  // namespace gazewright::app
