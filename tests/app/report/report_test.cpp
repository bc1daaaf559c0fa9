#include <gmock/gmock.h>

#include <QRegularExpression>
#include <QXmlStreamReader>

#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"
#include "tests/support/synthetic_study.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;
using testing::Not;

// Throws Error if `file` is not well-formed XML.
QStringList readSvgTexts(const Path& file) {
  QXmlStreamReader xml(QByteArray::fromStdString(readBytes(file)));
  QStringList texts;
  while (!xml.atEnd()) {
    if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"text")
      texts.push_back(xml.readElementText());
  }
  if (xml.hasError()) throw Error("{}: {}", file.string(), xml.errorString().toStdString());
  return texts;
}

std::string writeReport(const Path& study, const Path& output_directory) {
  const ProgramResult result =
      Program({"report", study, "--out", output_directory}, {"DISPLAY=", "QT_QPA_PLATFORM=xcb"}).waitForExit();
  if (result.exit_code != 0) throw Error("{}", result.err);
  return readText(output_directory / "index.html");
}

TEST(Report, IsSelfContainedAndEscapesNames) {
  const TemporaryDirectory temp_directory;
  const Path study = writeSyntheticStudy(temp_directory.getPath());
  ASSERT_EQ(
      runProgram({"exclude", study, "--subject", "<b>", "--trials", "2", "--reason", "<script>x</script>"}).exit_code,
      0);
  const std::string page = writeReport(study, temp_directory / "out");

  EXPECT_THAT(page, HasSubstr("8 scanpaths of 3 subjects on 3 images"));
  EXPECT_THAT(page, HasSubstr("<td>&lt;b&gt;</td>"));
  EXPECT_THAT(page, HasSubstr("by hand: &lt;script&gt;"));
  for (const char* markup : {"<b>", "<script", "://"}) EXPECT_THAT(page, Not(HasSubstr(markup)));
  int link_count = 0;
  for (const auto& link :
       QRegularExpression(R"re((?:src|href)="([^#"]+)")re").globalMatch(QString::fromStdString(page))) {
    const Path file = temp_directory / "out" / link.captured(1).toStdString();
    ASSERT_TRUE(std::filesystem::exists(file)) << file;
    EXPECT_TRUE(file.extension() != ".svg" || !readSvgTexts(file).empty()) << file;
    ++link_count;
  }
  EXPECT_GT(link_count, 50);
  for (const char* figure : {"matrix-object.svg", "matrix-sp.svg", "image-1-sequences.svg"}) {
    for (const char* name : kSpecialCharacterNames)
      EXPECT_TRUE(readSvgTexts(temp_directory / "out/figures" / figure).contains(name)) << figure;
  }
  EXPECT_THAT(readText(temp_directory / "out/tables/matrix-object.csv"),
              testing::StartsWith("from,<b>,'=1+1,\"a,\"\"b\"\"\",background\n"));
  EXPECT_EQ(readText(temp_directory / "out/tables/aoi-summary.csv"),
            runProgram({"export", study, "--table", "aoi-summary"}).out);
}

TEST(Report, IncludesRecordingParameters) {
  const TemporaryDirectory temp_directory;
  const Path study = writeShortStudy(temp_directory / "study").root;
  EXPECT_THAT(writeReport(study, temp_directory / "out"), HasSubstr("Nothing has been recorded yet."));
  runAndParseTable({"run", study, "--subject", "s1", "--source", "virtual", "--headless"});
  const std::string page = writeReport(study, temp_directory / "out");
  for (const char* expected_text :
       {"All subjects are simulated.", "1366 × 768 pixels", "scene A for 1.5 s", "sampling rate was 60 Hz",
        "Calibration used 9 points", "adaptive parser", ("Gazewright " GAZEWRIGHT_VERSION), "detection-rate.svg"}) {
    EXPECT_THAT(page, HasSubstr(expected_text));
  }
  EXPECT_THAT(page, Not(HasSubstr("not recorded")));
  EXPECT_TRUE(readSvgTexts(temp_directory / "out/figures/saccade-length.svg").contains("All subjects are simulated."));
}

TEST(CorrectionCommands, ShiftExcludeAndUndo) {
  const TemporaryDirectory temp_directory;
  const Path study = writeSyntheticStudy(temp_directory.getPath());
  const auto contents_before = hashDirectoryFiles(study);
  const auto get_first_x = [&] {
    return runAndParseTable({"export", study, "--table", "fixations", "--subjects", "<b>", "--images", "2.png"})
        .at(0)
        .at("x_px");
  };
  EXPECT_EQ(runProgram({"shift", study, "--subject", "<b>", "--dx", "7"}).exit_code, 2);
  runAndParseTable({"shift", study, "--subject", "<b>", "--trials", "2", "--dx", "-7", "--reason", "drift"});
  EXPECT_EQ(get_first_x(), "193");
  runAndParseTable({"shift", study, "--subject", "<b>", "--undo"});
  EXPECT_EQ(get_first_x(), "200");

  EXPECT_THAT(runProgram({"exclude", study, "--rule", "fixations", "--limit", "7", "--reason", "few"}).out,
              HasSubstr("fixations below 7: few"));
  EXPECT_TRUE(runAndParseTable({"compare", study, "--metrics", "sp"}).empty());
  runAndParseTable({"exclude", study, "--rule", "fixations", "--undo"});
  EXPECT_EQ(hashDirectoryFiles(study), contents_before);
}

TEST(SubsetArguments, AcceptNameContainingComma) {
  const TemporaryDirectory temp_directory;
  const Path study = writeSyntheticStudy(temp_directory.getPath());
  EXPECT_EQ(runProgram({"matrix", study, "--of", "sp", "--subjects", "a,\"b\",=1+1"}).out,
            "a,'=1+1,\"a,\"\"b\"\"\"\n'=1+1,,1\n\"a,\"\"b\"\"\",1,\n");
}

}  // namespace
}  // namespace gazewright::app
