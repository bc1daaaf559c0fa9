#include <gmock/gmock.h>

#include <QImage>
#include <QXmlStreamReader>
#include <algorithm>
#include <filesystem>
#include <format>

#include "core/storage/images.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

class ExportCommandsTest : public testing::Test {
 protected:
  void writeSolidImage(const Path& name, QColor colour = Qt::darkBlue) const {
    QImage image(200, 100, QImage::Format_RGB32);
    image.fill(colour);
    image.setText("Author", "A. Painter");
    writeImage(directory / name, image);
  }

  // Imports subjects s1 and s2, who view a.png twice and b.png once.
  void importRepeatedViewings() const {
    writeSolidImage("data/images/a.png");
    writeSolidImage("data/images/b.png", Qt::darkRed);
    std::string table = "image,subject,viewing,index,x_px,y_px,duration_ms,group,Offset,quality\n";
    for (const int subject : {1, 2}) {
      for (const auto& [image, viewing] : {std::pair("a", 1), {"b", 1}, {"a", 2}}) {
        for (int index = 0; index < 3; ++index) {
          table += std::format("{},s{},{},{},{},50,200,g{},{},{}\n", image, subject, viewing, index,
                               20 + 50 * index + 7 * subject + 13 * viewing, subject, -viewing, index);
        }
      }
    }
    directory.writeFile("data/fixations.csv", table);
    directory.writeFile("data/images.csv", "image,px_per_degree,set\na,10,x\nb,10,y\n");
    directory.writeFile("data/objects.csv",
                        "image,object,left,top,width,height\na,cup\x1b,0,0,90,100\na,jug,90,0,90,100\n");
    const ProgramResult result = runProgram({"import", study, directory / "data"});
    ASSERT_EQ(result.exit_code, 0) << result.err;
    EXPECT_THAT(result.err, testing::HasSubstr("quality is not used"));
  }

  static CsvRows exportTable(const Path& study, const char* table) {
    return runAndParseTable({"export", study, "--table", table});
  }

  static std::vector<std::string> readColumn(const CsvRows& rows, const char* column) {
    return {std::from_range, rows | std::views::transform([&](const auto& row) { return row.at(column); })};
  }

  TemporaryDirectory directory;
  Path study = directory / "study";
};

TEST_F(ExportCommandsTest, FurtherDatasetColumnsBecomeVariables) {
  importRepeatedViewings();
  const CsvRows trials = exportTable(study, "trials");
  EXPECT_THAT(readColumn(trials, "Offset"), testing::ElementsAre("-1", "-1", "-2", "-1", "-1", "-2"));
  EXPECT_THAT(readColumn(trials, "set"), testing::ElementsAre("x", "y", "x", "x", "y", "x"));
  EXPECT_EQ(readText(study / "subjects.csv"), "subject,group\ns1,g1\ns2,g2\n");
}

TEST_F(ExportCommandsTest, DatasetRoundTripRetainsSecondViewingsAndVariables) {
  importRepeatedViewings();
  runAndParseTable({"exclude", study, "--subject", "s2", "--trials", "1", "--reason", "sneezed"});
  runAndParseTable({"export", study, "--dataset", directory / "exported"});
  EXPECT_FALSE(readBytes(directory / "exported/images/a.png").contains("Painter"));
  for (int repetition = 0; repetition < 2; ++repetition)
    runAndParseTable({"import", directory / "copy", directory / "exported"});
  for (const char* table : {"sp", "similarity", "saccades"})
    EXPECT_EQ(exportTable(directory / "copy", table), exportTable(study, table)) << table;
  const CsvRows fixations = exportTable(directory / "copy", "fixations");
  ASSERT_EQ(fixations.size(), 15);
  CsvRows expected_fixations = exportTable(study, "fixations");
  expected_fixations.erase(expected_fixations.begin() + 9, expected_fixations.begin() + 12);  // The excluded trial.
  for (const char* column : {"subject", "trial", "x_px", "group", "Offset", "set"})
    EXPECT_EQ(readColumn(fixations, column), readColumn(expected_fixations, column)) << column;
}

TEST_F(ExportCommandsTest, DatasetDoesNotRestoreWithdrawnSubject) {
  importRepeatedViewings();
  runAndParseTable({"export", study, "--dataset", directory / "exported"});
  runAndParseTable({"forget", study, "--subject", "s1"});
  runAndParseTable({"import", study, directory / "data"});
  runAndParseTable({"import", study, directory / "exported"});
  EXPECT_THAT(readColumn(exportTable(study, "trials"), "subject"), testing::ElementsAre("s2", "s2", "s2"));
}

TEST_F(ExportCommandsTest, DatasetImagesMayBeInSubdirectories) {
  writeSolidImage("data/images/city/1.png");
  writeSolidImage("data/images/park/1.png", Qt::darkGreen);
  writeSolidImage("data/images/park/2.png", Qt::darkRed);
  const std::string table = "image,subject,index,x_px,y_px\ncity/1.png,s,0,1,1\nPark\\1,s,0,2,2\n2.png,s,0,3,3\n";
  directory.writeFile("data/fixations.csv", table + "1.png,s,0,4,4\n");
  EXPECT_THAT(runProgram({"import", study, directory / "data"}).err,
              testing::HasSubstr("line 5: the image 1.png matches both"));
  directory.writeFile("data/fixations.csv", table);
  runAndParseTable({"import", study, directory / "data"});
  EXPECT_THAT(readColumn(exportTable(study, "fixations"), "image"),
              testing::ElementsAre("city_1.png", "park_1.png", "park_2.png"));
}

TEST_F(ExportCommandsTest, DatasetUsesImagesOfStudy) {
  importRepeatedViewings();
  directory.writeFile("more/fixations.csv", "image,subject,index,x_px,y_px\nb.png,s3,0,11,12\n");
  runAndParseTable({"import", study, directory / "more"});
  runAndParseTable(
      {"import", study, directory.writeFile("extra.csv", "image,subject,index,x_px,y_px\nb,s4,0,21,22\n")});
  EXPECT_THAT(readColumn(runAndParseTable({"export", study, "--table", "fixations", "--subjects", "s3,s4"}), "x_px"),
              testing::ElementsAre("11", "21"));
}

// tests/data/bids-1 holds two exports of format version 1. Each has a different person as sub-01.
TEST_F(ExportCommandsTest, Version1BidsExportsImportAsSeparateSubjects) {
  for (const std::string name : {"first", "second", "first"})
    runAndParseTable({"import", study, SOURCE_DIRECTORY "/tests/data/bids-1/" + name});
  const CsvRows fixations = exportTable(study, "fixations");
  EXPECT_THAT(readColumn(fixations, "subject"), testing::UnorderedElementsAre("01", "01-2"));
  EXPECT_THAT(readColumn(fixations, "x_px"), testing::UnorderedElementsAre("20", "30"));
}

TEST_F(ExportCommandsTest, ReportNamesOversizedTableAndWritesTheRest) {
  // 450 visited AOIs have 202,500 pairs, and the transition test accepts 200,000.
  std::string objects = "image,object,left,top,width,height\n";
  std::string fixations = "image,subject,index,x_px,y_px\n";
  for (int index = 0; index < 450; ++index) {
    objects += std::format("a,o{},{},{},5,5\n", index, index % 30 * 6, index / 30 * 6);
    fixations += std::format("a,s1,{},{},{}\n", index, index % 30 * 6 + 2, index / 30 * 6 + 2);
  }
  writeSolidImage("data/images/a.png");
  directory.writeFile("data/objects.csv", objects);
  directory.writeFile("data/fixations.csv", fixations);
  runAndParseTable({"import", study, directory / "data", "--px-per-degree", "10"});
  runAndParseTable({"report", study, "--model", "centre", "--out", directory / "out"});
  EXPECT_THAT(readText(directory / "out/index.html"), testing::HasSubstr("Left out: the table transition-test"));
  EXPECT_EQ(std::ranges::count(readText(directory / "out/tables/fixations.csv"), '\n'), 451);
}

TEST_F(ExportCommandsTest, ExportIgnoresStaleStagingDirectory) {
  importRepeatedViewings();
  for (const std::string format : {"bids", "dataset"}) {
    const Path stale_file = directory.writeFile(std::format("{}/.staging-{:032}/partial.tsv", format, 0), "x");
    runAndParseTable({"export", study, "--" + format, directory / format});
    EXPECT_FALSE(std::filesystem::exists(stale_file)) << format;
  }
}

TEST_F(ExportCommandsTest, ReportReplacesOnlyEarlierReport) {
  importRepeatedViewings();
  const Path output = directory / "out";
  const std::vector<std::string> command{"report", study, "--model", "centre", "--out", output};
  runAndParseTable(command);
  ASSERT_TRUE(std::filesystem::exists(output / "figures/image-2-heat.jpg"));
  for (const auto& [file, hash] : hashDirectoryFiles(output)) {
    if (file.extension() != ".svg") continue;
    QXmlStreamReader xml(QByteArray::fromStdString(readBytes(output / file)));
    while (!xml.atEnd()) xml.readNext();
    EXPECT_FALSE(xml.hasError()) << file;
  }

  const Path user_file = directory.writeFile("out/tables/notes.csv", "mine");
  const auto contents_before = hashDirectoryFiles(output);
  EXPECT_THAT(runProgram(command).err, testing::HasSubstr("contains tables/notes.csv"));
  EXPECT_EQ(hashDirectoryFiles(output), contents_before);
  std::filesystem::remove(user_file);
  std::filesystem::remove(study / "stimuli/b.png");
  runAndParseTable(command);
  EXPECT_FALSE(std::filesystem::exists(output / "figures/image-2-heat.jpg"));
  EXPECT_THAT(readText(output / "index.html"), testing::ContainsRegex("class=\"warning\">[^<]*b.png"));

  directory.writeFile("site/index.html", "mine");
  EXPECT_EQ(runProgram({"report", study, "--out", directory / "site"}).exit_code, 1);
  EXPECT_EQ(readText(directory / "site/index.html"), "mine");
}

}  // namespace
}  // namespace gazewright::app
