#include <gmock/gmock.h>

#include <format>

#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

TEST(DemoCommand, CreatesStudyAndPrintsSameTablesAsExport) {
  const TemporaryDirectory temp_directory;
  const Path study = temp_directory / "demo";
  const ProgramResult demo = runProgram({"demo", study});
  ASSERT_EQ(demo.exit_code, 0) << demo.err;
  std::string expected_output;
  for (const std::string table : {"mpd", "sp"}) {
    const std::string csv = runProgram({"export", study, "--table", table, "--model", "learned,centre,random"}).out;
    EXPECT_EQ(readText(study / "results" / (table + ".csv")), csv);
    expected_output += csv + '\n';
  }
  EXPECT_EQ(demo.out, expected_output);
  // Four subjects form six pairs on each of four images.
  EXPECT_THAT(demo.parseRows().at(0),
              testing::IsSupersetOf({testing::Pair("count", "24"), testing::Pair("simulated_subjects", "4")}));
}

// Subject a fixates ABABABA, and subject b ABCABCA. The cube of a's transition matrix swaps A and B, and that of b's is
// the identity, so they differ by 1 in five cells: MPD = 5. Sp is 1 for a against b and 5/7 for b against a: mean 6/7.
TEST(DemoCommand, PrintsHandCalculatedValuesForExistingStudy) {
  const TemporaryDirectory temp_directory;
  temp_directory.writeFile("dataset/images/1.pgm", "P5 300 100 255\n" + std::string(30'000, 'x'));
  temp_directory.writeFile(
      "dataset/objects.csv",
      "image,object,left,top,width,height\n1.pgm,A,30,30,40,40\n1.pgm,B,130,30,40,40\n1.pgm,C,230,30,40,40\n");
  std::string fixations = "image,subject,index,x_px,y_px\n";
  for (int i = 0; i < 7; ++i)
    fixations += std::format("1.pgm,a,{0},{1},50\n1.pgm,b,{0},{2},50\n", i, 50 + i % 2 * 100, 50 + i % 3 * 100);
  temp_directory.writeFile("dataset/fixations.csv", fixations);
  runAndParseTable({"import", temp_directory / "study", temp_directory / "dataset", "--px-per-degree", "10"});
  const std::string output = runProgram({"demo", temp_directory / "study"}).out;
  EXPECT_THAT(output, testing::HasSubstr("\nbetween subjects,,object,5,"));
  EXPECT_THAT(output, testing::HasSubstr("\nbetween subjects,top anchor,first 7 fixations,7,0.857142857142857,"));
}

}  // namespace
}  // namespace gazewright::app
