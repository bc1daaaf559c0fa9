#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include "analysis/evaluation/looks.h"
#include "analysis/tables/trial_measures.h"
#include "core/base/descriptive_statistics.h"
#include "tests/analysis/tables/condition_study.h"
#include "tests/analysis/tables/tables_fixture.h"

namespace gazewright::analysis {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class ConditionsTest : public testing::Test {
 protected:
  [[nodiscard]] Analysis analyse(const AnalysisOptions& options = {}) const { return {study_, options}; }

  // Returns the value of `measure` for each subject on 1.png.
  [[nodiscard]] std::map<std::string, double> measureFirstImage(std::string_view measure, const char* aoi) const {
    const Analysis analysis = analyse({.selection = {.images = {"1.png"}}});
    std::map<std::string, double> values;
    for (const auto& [viewing, value] :
         computeTrialMeasure(analysis, measure, aoi ? std::optional(AoiSelector::parse(aoi)) : std::nullopt).trials)
      values[viewing.getSubject()] = value;
    return values;
  }

 private:
  TemporaryDirectory directory_;
  std::shared_ptr<const Study> study_ =
      std::make_shared<const Study>(loadStudy(writeConditionStudy(directory_.getPath())));
};

TEST_F(ConditionsTest, FiltersCombineAndNeverSelectMissingValues) {
  const auto count_viewings = [&](const std::vector<VariableFilter>& filters) {
    return analyse({.selection = {.filters = filters}}).getSelection().listViewings().size();
  };
  EXPECT_EQ(count_viewings({}), 15);
  EXPECT_EQ(count_viewings({{"task", {"free"}}}), 6);
  EXPECT_EQ(count_viewings({{"task", {"free"}, true}}), 6);
  EXPECT_EQ(count_viewings({{"task", {"free"}}, {"load", {"2"}}}), 4);
  EXPECT_EQ(count_viewings({{"image", {"3.png"}}}), 5);
  EXPECT_ERROR(count_viewings({{"tusk", {"free"}}}),
               "there is no variable tusk; the variables are load, task, subject");
}

TEST_F(ConditionsTest, FilterAppliesToEveryTableWithSubjects) {
  const Analysis analysis = analyse({.selection = {.filters = {{"task", {"free"}}, {"load", {"10"}}}}});
  for (const TableDefinition* definition : getAllTables()) {
    const Table table = definition->compute(analysis);
    for (const auto& [column, value] : {std::pair("subject", "s3"), std::pair("image", "2.png")}) {
      if (!std::ranges::contains(table.columns, column, &Column::name)) continue;
      EXPECT_THAT(filterRows(table, column, value).rows, testing::IsEmpty()) << definition->name;
    }
  }
  EXPECT_EQ(kFixationTable.compute(analysis).rows.size(), 10);
}

TEST_F(ConditionsTest, SplitSortsNumbersByValueAndCountsMissingValues) {
  const Analysis analysis = analyse({.split_variables = {"LOAD", "task"}});
  const std::vector labels(std::from_range, analysis.getSplit().cells | std::views::transform(&SplitCell::label));
  EXPECT_THAT(labels, ElementsAre("2, find, count", "2, free", "10, find, count", "10, free"));
  EXPECT_EQ(analysis.getSplit().cells[1].viewing_count, 4);
  EXPECT_THAT(analysis.getSelection().formatWarnings(),
              Contains("Left out: 3 viewings without a value of load or task."));
  EXPECT_ERROR(analyse({.split_variables = {"task", "Task"}}), "twice");
  EXPECT_ERROR(analyse({.split_variables = {"outcome"}}), "no analysed viewing has a value of outcome");
}

TEST_F(ConditionsTest, EverySplitTableEqualsItsFilteredTables) {
  const Analysis split = analyse({.split_variables = {"task"}});
  const Analysis free = analyse({.selection = {.filters = {{"task", {"free"}}}}});
  for (const TableDefinition* definition : getAllTables()) {
    SCOPED_TRACE(definition->name);
    const Table expected = definition->compute(free);
    Table actual = filterRows(definition->compute(split), "task", "free");
    ASSERT_EQ(std::ranges::count(actual.columns, "task", &Column::name), 1);
    ASSERT_EQ(actual.rows.size(), expected.rows.size());
    for (const auto& [actual_row, expected_row] : std::views::zip(actual.rows, expected.rows)) {
      for (const Column& column : expected.columns) {
        if (column.name == "task") continue;
        ASSERT_EQ(actual.getCell(actual_row, column.name), expected.getCell(expected_row, column.name)) << column.name;
      }
    }
  }
}

TEST_F(ConditionsTest, TransitionsAndMpdByClass) {
  const Analysis analysis = analyse({.selection = {.images = {"1.png"}}, .levels = {Level::Class}});
  const Table table = kPooledTransitionTable.compute(analysis);
  // From person, s1 and s2 each go once to person, thing and background.
  expectNumbers(table, {{"level", "class"}, {"from", "person"}, {"to", "person"}},
                {{"count", 2}, {"probability", 1.0 / 3}});
  expectNumbers(table, {{"from", "thing"}, {"to", "person"}}, {{"count", 5}});
  // With the states person, thing and background, the cube of s1's matrix has the rows (7, 4, 4) / 27, (4, 1, 1) / 9
  // and 0. That of s3's has 0, (1, 0, 1) / 4 and (0, 1, 0) / 2.
  const CodedImage& image = analysis.getImages()[0].coded;
  const auto mpd = findMetric("mpd-class")
                       .compare(image.getImage(), *analysis.findScanpath(0, "s1"), *analysis.findScanpath(0, "s3"))[0];
  EXPECT_NEAR(mpd.value(), 81.0 / 729 + square(4.0 / 9 - 0.25) + square(1.0 / 9) + square(1.0 / 9 - 0.25) + 0.25, 1e-6);
  EXPECT_NE(findCell(kMpdTable.compute(analysis), {{"level", "class"}}, "chance_uniform"), Cell());
}

TEST_F(ConditionsTest, ClassMeasuresSumCountsAndTreatTheRestAsOneRegion) {
  EXPECT_EQ(measureFirstImage("dwell_ms", "class=person").at("s1"), 400);
  EXPECT_EQ(measureFirstImage("dwell_ms", "class=PERSON").at("s3"), 200);
  EXPECT_EQ(measureFirstImage("visits", "class=person").at("s1"), 3);
  EXPECT_EQ(measureFirstImage("revisits", "class=person").at("s1"), 1);
  EXPECT_EQ(measureFirstImage("first_fixation_ms", "class=person").at("s3"), 600);
  EXPECT_EQ(measureFirstImage("first_pass_ms", "class=person").at("s1"), 300);
  EXPECT_EQ(measureFirstImage("skipped", "name=left").at("s3"), 1);
  EXPECT_FALSE(measureFirstImage("first_fixation_ms", "name=middle").contains("s3"));
  EXPECT_EQ(measureFirstImage("dwell_ms", nullptr).at("s1"), 700);
}

TEST_F(ConditionsTest, TrialMeasuresIncludeScanpathMeansAndNumericVariables) {
  EXPECT_EQ(measureFirstImage("fixation_duration_ms", nullptr).at("s1"), 160);
  EXPECT_EQ(measureFirstImage("load", nullptr).at("s5"), 10);
  EXPECT_ERROR(measureFirstImage("load", "class=person"), "takes no AOI");
  EXPECT_ERROR(measureFirstImage("task", nullptr), "holds no numeric measure");
  EXPECT_ERROR(measureFirstImage("dwell", nullptr), "the measures of a trial are fixations, visits");
  EXPECT_ERROR(measureFirstImage("dwell_ms", "class=cat"), "the classes are person, thing");
  EXPECT_ERROR(measureFirstImage("dwell_ms", "target"), "target AOI");
  EXPECT_ERROR(AoiSelector::parse("class="), "expected name=NAME");
}

TEST_F(ConditionsTest, ViewingsWithoutTheClassAreLeftOut) {
  const Analysis analysis = analyse();
  const TrialMeasure measure = computeTrialMeasure(analysis, "dwell_ms", AoiSelector::parse("class=person"));
  EXPECT_EQ(measure.trials.size(), 10);
  EXPECT_THAT(measure.warnings, ElementsAre("Left out: 5 viewings of an image without class person."));
}

TEST_F(ConditionsTest, LooksAreProportionsOfFixationTimeInEachBin) {
  AnalysisOptions options{.selection = {.subjects = {"s1"}, .images = {"1.png"}}, .time_course = {.bin_ms = 250}};
  const Table by_object = kLookTable.compute(analyse(options));
  expectNumbers(by_object, {{"time_ms", 0.0}, {"aoi", "left"}}, {{"proportion", 0.4}});
  expectNumbers(by_object, {{"time_ms", 250.0}, {"aoi", "right"}}, {{"proportion", 0.8}});
  expectNumbers(by_object, {{"time_ms", 750.0}, {"aoi", "background"}}, {{"proportion", 1}});
  EXPECT_EQ(by_object.rows.size(), 4 * 4);

  options.time_course.level = Level::Class;
  options.time_course.origin = TimeOrigin::Offset;
  const Table by_class = kLookTable.compute(analyse(options));
  expectNumbers(by_class, {{"time_ms", -250.0}, {"aoi", "person"}}, {{"proportion", 0.4}});
  expectNumbers(by_class, {{"time_ms", -250.0}, {"aoi", "thing"}}, {{"proportion", 0.2}});

  // The time window cuts the first bin to 150 to 250 ms, inside a fixation that began before it.
  options.time_course = {.bin_ms = 250, .span_ms = 250};
  options.selection.from_ms = 150;
  expectNumbers(kLookTable.compute(analyse(options)), {{"aoi", "middle"}}, {{"time_ms", 0}, {"proportion", 1}});
}

TEST_F(ConditionsTest, LookSummaryAveragesSubjectsWithStudentInterval) {
  const Table table = kLookSummaryTable.compute(
      analyse({.split_variables = {"task"}, .time_course = {.bin_ms = 400, .aoi = AoiSelector::parse("name=middle")}}));
  // s1 and s2 look at middle for half of the first bin, and the other task never does.
  expectNumbers(table, {{"task", "free"}, {"time_ms", 0.0}}, {{"proportion", 0.5}, {"low", 0.5}, {"subjects", 2}});
  expectNumbers(table, {{"task", "find, count"}, {"time_ms", 0.0}}, {{"proportion", 0}});
  // On left, the five subjects have 0.25, 0.5, 0, 0 and 0: an SD of sqrt(0.05), and t(4) = 2.776445.
  const Table pooled =
      kLookSummaryTable.compute(analyse({.time_course = {.bin_ms = 400, .aoi = AoiSelector::parse("name=left")}}));
  expectNumbers(pooled, {{"time_ms", 0.0}}, {{"proportion", 0.15}, {"low", 0}, {"high", 0.15 + 0.2776445}}, 1e-6);
}

TEST_F(ConditionsTest, LooksBackFromMissingResponsesAreEmptyWithAWarning) {
  const Analysis analysis = analyse();
  const TimeCourse course = computeLooks(analysis, {}, {.origin = TimeOrigin::Response});
  EXPECT_THAT(course.trials, testing::IsEmpty());
  EXPECT_THAT(course.warnings, ElementsAre(HasSubstr("15 viewings without a response")));
  EXPECT_ERROR(computeLooks(analysis, {}, {.bin_ms = NAN}), "the bin width");
}

TEST_F(ConditionsTest, SaccadesWithoutSamplesHaveNoDurationOrVelocity) {
  const Table table = kSaccadeEventTable.compute(analyse({.selection = {.subjects = {"s3"}, .images = {"1.png"}}}));
  ASSERT_EQ(table.rows.size(), 3);
  expectNumbers(table, {{"index", 0}}, {{"onset_ms", 200}, {"amplitude_deg", 16}, {"direction_deg", 270}});
  expectNumbers(table, {{"index", 1}}, {{"direction_deg", 90}});
  expectNumbers(
      table, {{"index", 2}},
      {{"onset_ms", 600}, {"latency_ms", 200}, {"amplitude_deg", 26}, {"direction_deg", 180}, {"onsets_estimated", 1}});
  EXPECT_EQ(findCell(table, {{"index", 2}}, "end_aoi"), Cell("left"));
  EXPECT_EQ(findCell(table, {{"index", 2}}, "duration_ms"), Cell());
  EXPECT_EQ(findCell(table, {{"index", 2}}, "peak_velocity_deg_s"), Cell());
}

TEST(RealTasks, DwellOnPeopleDiffersByTask) {
  SKIP_WITHOUT_SHARED_DATA();
  const TemporaryDirectory directory;
  const Path dataset = getSharedDataPath("scenes/winograd-tasks");
  importIntoStudy(directory / "study", {&dataset, 1}, {});
  const Analysis analysis(std::make_shared<const Study>(loadStudy(directory / "study")), {.split_variables = {"task"}});
  std::map<std::string, RunningStatistics> dwell_ms;
  for (const auto& [viewing, value] :
       computeTrialMeasure(analysis, "dwell_ms", AoiSelector::parse("class=person")).trials)
    dwell_ms[analysis.getSplit().cells[analysis.getSplit().findCellIndex(viewing).value()].label].add(value);
  for (const auto& [task, expected_ms] :
       std::map<std::string, double>{{"describe", 840}, {"free", 586}, {"count", 211}, {"search", 175}})
    EXPECT_NEAR(dwell_ms.at(task).getMean().value(), expected_ms, 0.5) << task;
}

}  // namespace
}  // namespace gazewright::analysis
