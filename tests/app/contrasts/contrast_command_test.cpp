#include <gmock/gmock.h>

#include <QProcess>
#include <algorithm>
#include <format>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "analysis/contrasts/contrast_spec.h"
#include "analysis/contrasts/contrast_text.h"
#include "tests/app/contrasts/group_study.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;
using testing::Not;

class ContrastCommandTest : public testing::Test {
 protected:
  [[nodiscard]] ProgramResult runContrast(const std::string& measure, const std::string& variables,
                                          const std::vector<std::string>& other_arguments = {}) const {
    std::vector<std::string> arguments{"contrast", study, "--measure", measure, "--by", variables};
    arguments.append_range(other_arguments);
    return runProgram(arguments);
  }

  [[nodiscard]] std::string writeContrastReport(const std::vector<std::string>& other_arguments) const {
    std::vector<std::string> arguments{"report", study, "--out", report, "--model", "random"};
    arguments.append_range(other_arguments);
    runAndParseTable(arguments);
    return readText(report / "index.html");
  }

  TemporaryDirectory temporary_directory;
  Path study = writeGroupStudy(temporary_directory.getPath());
  Path report = temporary_directory / "the report";
};

double getNumber(const CsvRows::value_type& row, const char* column_name) { return std::stod(row.at(column_name)); }

TEST_F(ContrastCommandTest, MixedModelFindsOnlyTheTrueEffect) {
  const ProgramResult result = runContrast("dwell_ms", "group,cue", {"--aoi", "class=face"});
  EXPECT_THAT(result.out, testing::StartsWith("effect,statistic,p,"));
  const CsvRows rows = result.parseRows();
  ASSERT_EQ(rows.size(), 3) << result.err;
  EXPECT_EQ(rows[2].at("effect"), "group:cue");
  EXPECT_LT(getNumber(rows[0], "p"), 1e-6);
  EXPECT_GT(getNumber(rows[1], "p"), 0.05);
  EXPECT_THAT(result.err, HasSubstr("dwell_ms ~ group * cue + (1 | subject) + (1 | image) + (1 | image:group) + "
                                    "(1 | subject:cue) + (1 | image:cue) + (1 | image:group:cue)"));
  EXPECT_THAT(result.err, HasSubstr("group varies between subjects and within images"));
  EXPECT_THAT(result.err, HasSubstr("Dwell on class face differed by group, F(1, "));
  EXPECT_THAT(result.err, HasSubstr("The fit is singular"));
}

TEST_F(ContrastCommandTest, PairwiseIntervalContainsTheTrueDifference) {
  const CsvRows rows = runContrast("dwell_ms", "twin", {"--aoi", "class=face", "--pairwise"}).parseRows();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].at("effect"), "twin: x - y");
  EXPECT_LT(getNumber(rows[1], "ci_low"), 200);
  EXPECT_GT(getNumber(rows[1], "ci_high"), 200);
  EXPECT_GT(getNumber(rows[1], "ci_low"), 160);
  const CsvRows means = runContrast("dwell_ms", "twin", {"--aoi", "class=face", "--table", "means"}).parseRows();
  EXPECT_NEAR(getNumber(means.at(0), "mean"), 400, 10);
  EXPECT_EQ(means.at(1).at("subjects"), "6");
}

TEST_F(ContrastCommandTest, PermutationTestsFindOnlyTheTrueEffect) {
  const auto compute_min_p = [&](const char* measure, const char* variable, const char* expected_units) {
    std::vector<std::string> arguments{"--level", "class", "--permutations", "999"};
    if (std::string_view(measure) == "looks") arguments.insert(arguments.end(), {"--aoi", "class=face"});
    const ProgramResult result = runContrast(measure, variable, arguments);
    EXPECT_THAT(result.err, HasSubstr(std::format("999 permutations of {} for {}", expected_units, variable)));
    double min_p = 1;
    for (const auto& row : result.parseRows()) min_p = std::min(min_p, getNumber(row, "p"));
    return min_p;
  };
  for (const char* measure : {"transitions", "looks", "heatmap", "scanmatch", "frechet"}) {
    EXPECT_LT(compute_min_p(measure, "twin", "12 subjects"), 0.01) << measure;
    EXPECT_GT(compute_min_p(measure, "cue", "conditions within 12 subjects"), 0.01) << measure;
    EXPECT_GT(compute_min_p(measure, "set", "8 images"), 0.02) << measure;
  }
}

TEST_F(ContrastCommandTest, ClustersAndCellsLocateTheEffect) {
  const CsvRows looks = runContrast("looks", "twin", {"--aoi", "class=face", "--bin-ms", "100"}).parseRows();
  ASSERT_GE(looks.size(), 2);
  EXPECT_GT(getNumber(looks[0], "statistic"), 0);
  EXPECT_EQ(getNumber(looks[0], "from_ms"), 0);
  EXPECT_NEAR(getNumber(looks[0], "to_ms"), 450, 50);
  EXPECT_LT(getNumber(looks[1], "statistic"), 0);
  EXPECT_NEAR(getNumber(looks[1], "from_ms"), 550, 50);

  // The second group has three times as much of its gaze on the table, at (200, 230).
  const CsvRows maps = runContrast("heatmap", "twin", {"--permutations", "99"}).parseRows();
  const auto table = std::ranges::find_if(maps, [](const auto& row) { return getNumber(row, "statistic") < 0; });
  ASSERT_NE(table, maps.end());
  EXPECT_NEAR(getNumber(*table, "left_px") + getNumber(*table, "width_px") / 2, 200, 15);
  EXPECT_NEAR(getNumber(*table, "top_px") + getNumber(*table, "height_px") / 2, 230, 15);

  std::vector<std::string> differing_cells;
  for (const auto& row : runContrast("transitions", "twin", {"--level", "class", "--table", "cells"}).parseRows()) {
    if (getNumber(row, "p") < 0.05) differing_cells.push_back(row.at("from") + " " + row.at("to"));
  }
  EXPECT_THAT(differing_cells,
              testing::UnorderedElementsAre("face cup", "face background", "background cup", "background face"));
}

TEST_F(ContrastCommandTest, GivesAMessageAndNoPValueWithoutAValidTest) {
  const auto expect_message = [](const ProgramResult& result, const char* expected_text) {
    EXPECT_NE(result.exit_code, 0);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(expected_text));
  };
  expect_message(runContrast("dwell_ms", "group,twin"), "confounded design");
  expect_message(runContrast("dwell_ms", "group", {"--subjects", "s1,s2,s3,s4"}), "too few subjects");
  expect_message(runContrast("heatmap", "group", {"--subjects", "s1,s2,s3,s4,s5,s6"}), "too few subjects");
  expect_message(runContrast("dwell_ms", "set", {"--images", "1.png,8.png"}), "too few images");
  expect_message(runContrast("dwell_ms", "cue", {"--where", "cue=valid"}), "cue has 1 value");
  expect_message(runContrast("fixation_count", "group"), "the fit failed");
  expect_message(runContrast("d_prime", "group"), "needs scored responses");
  expect_message(runContrast("looks", "group", {"--from-ms", "90000"}), "no included trial has data for looks");
  expect_message(runContrast("heatmap", "group", {"--from-ms", "90000"}), "no included trial has a fixation");
  expect_message(runContrast("pupil", "group"), "96 viewings without samples");
  expect_message(runContrast("heatmap", "group", {"--aoi", "class=face"}), "takes none");
  expect_message(runContrast("dwell_ms", "group", {"--table", "cells"}), "tests, means, variance, data");
  expect_message(runProgram({"contrast", study, "--measure", "dwell_ms"}), "--by is required");
}

TEST_F(ContrastCommandTest, SavedContrastRetainsItsFiltersInTheReport) {
  const std::vector<std::string> arguments{"--aoi", "class=face", "--where", "cue=valid", "--save"};
  const ProgramResult saved = runContrast("dwell_ms", "group", arguments);
  ASSERT_EQ(runContrast("dwell_ms", "group", arguments).exit_code, 0) << saved.err;
  const std::string page =
      writeContrastReport({"--contrast", "transitions[class] ~ group", "--contrast", "dwell_ms ~ group * twin",
                           "--contrast", "heatmap ~ group", "--contrast", "looks[class=face] ~ group * cue"});
  EXPECT_THAT(page, HasSubstr("1. dwell_ms[class=face] ~ group (cue = valid)"));
  EXPECT_THAT(page, HasSubstr("2. transitions[class] ~ group"));
  EXPECT_THAT(page, HasSubstr("Not tested. Cause: confounded design"));
  EXPECT_THAT(page, Not(HasSubstr(kFirstGroup)));
  EXPECT_EQ(readText(report / "tables/contrast-1-tests.csv"), saved.out);
  for (const char* file : {"contrast-1.svg", "contrast-2.svg", "contrast-4.jpg", "contrast-5.svg"})
    EXPECT_TRUE(exists(report / "figures" / file)) << file;
  const std::string script = readText(report / "tables/contrasts.R");
  EXPECT_THAT(script, HasSubstr("lmer(value ~ factor1 + (1 | subject) + (1 | image) + (1 | image:factor1), data)"));
  for (const char* user_text : {kFirstGroup, kSecondGroup, "group", "face"})
    EXPECT_THAT(script, Not(HasSubstr(user_text)));

  ASSERT_EQ(runContrast("dwell_ms", "group", {"--aoi", "class=face", "--where", "cue=valid", "--remove"}).exit_code, 0);
  EXPECT_THAT(writeContrastReport({}), Not(HasSubstr("Contrasts")));
}

TEST_F(ContrastCommandTest, SavesEachAlignmentOfATimeCourse) {
  for (const char* origin : {"onset", "offset"}) {
    const ProgramResult result =
        runContrast("looks", "twin", {"--aoi", "class=face", "--permutations", "99", "--align", origin, "--save"});
    ASSERT_EQ(result.exit_code, 0) << result.err;
  }
  const std::string saved_text = readText(study / "contrasts.json");
  EXPECT_THAT(saved_text, HasSubstr("\"onset\""));
  EXPECT_THAT(saved_text, HasSubstr("\"offset\""));
}

TEST_F(ContrastCommandTest, RScriptReproducesTheModel) {
  if (QProcess::execute(
          "Rscript",
          {"-e",
           "quit(status = !all(nzchar(c(system.file(package = 'lmerTest'), system.file(package = 'emmeans')))))"}) != 0)
    GTEST_SKIP() << "needs R with lmerTest and emmeans";
  const CsvRows rows = runContrast("dwell_ms", "group", {"--aoi", "class=face", "--save"}).parseRows();
  std::ignore = writeContrastReport({});
  QProcess process;
  process.start("Rscript", {(report / "tables/contrasts.R").c_str()});
  process.waitForFinished(-1);
  ASSERT_EQ(process.exitCode(), 0) << process.readAllStandardError().toStdString();
  const QString output = process.readAllStandardOutput();
  EXPECT_TRUE(output.contains(kSecondGroup));
  // The row of the analysis of variance: the name, two sums of squares, both degrees of freedom, and F.
  const QStringList fields =
      output.mid(output.indexOf("\nfactor1 ", output.indexOf("Type III"))).simplified().split(' ');
  EXPECT_NEAR(fields.at(4).toDouble(), getNumber(rows.at(0), "df2"), 0.02);
  EXPECT_NEAR(fields.at(5).toDouble() / getNumber(rows.at(0), "statistic"), 1, 0.001);
}

TEST_F(ContrastCommandTest, NeverOverwritesACorruptFileOrStoresASubjectId) {
  EXPECT_THAT(runContrast("dwell_ms", "group", {"--where", "subject=s1,s2,s3,s4,s5,s6", "--save"}).err,
              HasSubstr("cannot filter by subject"));
  EXPECT_FALSE(exists(study / "contrasts.json"));
  writeAtomically(study / "contrasts.json", "{\"contrasts\": [");
  EXPECT_THAT(runContrast("dwell_ms", "group", {"--save"}).err, HasSubstr("contrasts.json: "));
  EXPECT_EQ(readText(study / "contrasts.json"), "{\"contrasts\": [");
}

TEST(ContrastSpec, FormulaRoundTrips) {
  for (const char* formula : {"dwell_ms[class=person] ~ task * age", "transitions[class] ~ task", "d_prime ~ set size"})
    EXPECT_EQ(analysis::ContrastSpec::parseFormula(formula).formatFormula(), formula);
  EXPECT_ERROR(analysis::ContrastSpec::parseFormula("dwell_ms"), "expected a formula");
  EXPECT_ERROR(analysis::ContrastSpec::parseFormula("dwell_ms ~ "), "names no variable");
}

TEST(ContrastText, FormatsPValuesInApaStyle) {
  EXPECT_EQ(analysis::formatPValue(0.0324), "p = .032");
  EXPECT_EQ(analysis::formatPValue(0.0009), "p < .001");
  EXPECT_EQ(analysis::formatPValue(1), "p > .999");
}

TEST(ContrastCommand, MatchesLmerTestOnRealTaskEffects) {
  SKIP_WITHOUT_SHARED_DATA();
  const TemporaryDirectory temporary_directory;
  const Path study = temporary_directory / "study";
  runAndParseTable({"import", study, getSharedDataPath("scenes/winograd-tasks")});
  const CsvRows rows =
      runAndParseTable({"contrast", study, "--measure", "dwell_ms", "--aoi", "class=person", "--by", "task"});
  EXPECT_NEAR(getNumber(rows.at(0), "statistic"), 74.69, 0.01);
  EXPECT_NEAR(getNumber(rows.at(0), "df2"), 96.65, 0.02);
}

}  // namespace
}  // namespace gazewright::app
