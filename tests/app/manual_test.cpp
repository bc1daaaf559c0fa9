#include <gmock/gmock.h>

#include <QRegularExpression>

#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

Path getSourcePath(const Path& name) { return SOURCE_DIRECTORY / name; }

// Returns the first capture group of each match of `pattern` in `text`.
QStringList findMatches(const std::string& text, const char* pattern) {
  QStringList groups;
  const QRegularExpression expression(pattern, QRegularExpression::MultilineOption);
  for (const auto& match : expression.globalMatch(QString::fromStdString(text))) groups << match.captured(1);
  return groups;
}

TEST(Manual, TutorialCommandsSucceed) {
  const QStringList blocks = findMatches(readText(getSourcePath("docs/tutorial.md")), "^```sh\n([^`]*)```");
  ASSERT_GT(blocks.size(), 3);
  const TemporaryDirectory temp_directory;
  QProcess shell;
  shell.setWorkingDirectory(temp_directory.getPath().c_str());
  shell.start("bash", {"-euo", "pipefail", "-c", "gazewright() { \"$0\" \"$@\"; }\n" + blocks.join(""), PROGRAM});
  shell.waitForFinished(-1);
  ASSERT_EQ(shell.exitCode(), 0) << shell.readAllStandardError().toStdString();
  for (const char* file : {"mpd.csv", "pilot-report/index.html", "pilot-bids/dataset_description.json"}) {
    EXPECT_GT(file_size(temp_directory / file), 0);
  }
}

TEST(Manual, DocumentsEveryCommand) {
  const QStringList commands = findMatches(runProgram({"--help"}).out, "^  ([a-z]+)  ");
  ASSERT_GT(commands.size(), 15);
  for (const QString& command : commands) {
    EXPECT_THAT(readText(getSourcePath("docs/commands.md")), testing::HasSubstr("| `" + command.toStdString()));
    EXPECT_THAT(readText(getSourcePath("resources/gazewright.1")), testing::HasSubstr(' ' + command.toStdString()));
  }
}

TEST(Manual, LinkTargetsExist) {
  std::vector<Path> pages(std::filesystem::directory_iterator(getSourcePath("docs")), {});
  pages.push_back(getSourcePath("README.md"));
  for (const Path& page : pages) {
    if (page.extension() != ".md") continue;
    for (const QString& link : findMatches(readText(page), R"(\]\(([^#:)]+)[#)])")) {
      EXPECT_TRUE(exists(page.parent_path() / link.toStdString())) << page << " links to " << link.toStdString();
    }
  }
}

}  // namespace
}  // namespace gazewright::app
