#include "analysis/evaluation/quality_grid.h"
#include "analysis/selection/split.h"
#include "analysis/tables/trial_measures.h"
#include "analysis/tables/variable_columns.h"
#include "tests/analysis/tables/tables_fixture.h"

namespace gazewright::analysis {
namespace {

TEST_F(TablesTest, VariablesAreAppendedToTrialAndSubjectTables) {
  for (TrialRecord& trial : getSession("<b>").record.trials)
    trial.variables = {{"offset", std::to_string(-trial.number)}, {"Subject", "007"}, {"age", "old"}};
  study.subjects.setVariables("<b>", {{"age", "31.5"}});
  const Analysis analysis = makeAnalysis();
  for (const TableDefinition* definition : {&kAoiTable, &kVisitTable, &kTransitionTable, &kEntropyTable, &kScoreTable,
                                            &kFixationTable, &kTrialTable, &kScreenTable}) {
    SCOPED_TRACE(definition->name);
    const Table table = definition->compute(analysis);
    EXPECT_THAT(table.rows, testing::Each(testing::SizeIs(definition->columns.size() + 4)));
    const auto get_last_cells = [&](const char* subject) {
      const std::vector<Cell> row = filterRows(filterRows(table, "subject", subject), "trial", 2).rows.at(0);
      return std::vector{table.getCell(row, "offset"), table.getCell(row, "trial_Subject"), table.getCell(row, "age"),
                         table.getCell(row, "subject_age")};
    };
    EXPECT_THAT(get_last_cells("<b>"), testing::ElementsAre(Cell(-2), Cell("007"), Cell("old"), Cell(31.5)));
    EXPECT_THAT(get_last_cells("=1+1"), testing::Each(Cell()));
  }
  for (const TableDefinition* definition : getAllTables()) {
    const Table table = definition->compute(analysis);
    EXPECT_THAT(table.rows, testing::Each(testing::SizeIs(table.columns.size()))) << definition->name;
  }
}

TEST_F(TablesTest, MarkersOfMissingValuesAreNoConditions) {
  std::vector<TrialRecord>& trials = getSession("<b>").record.trials;
  trials[0].variables = {{"answer", "yes"}};
  trials[1].variables = {{"answer", "."}};
  trials[2].variables = {{"answer", "NA"}};
  const Analysis analysis = analyseModels({}, {.subjects = {"<b>"}});
  const Split split = splitSelection(analysis.getStudy(), analysis.getSelection(), std::vector<std::string>{"answer"});
  EXPECT_EQ(split.cells.size(), 1);
  EXPECT_EQ(split.missing_count, 2);
}

TEST(MakeVariableCell, ConvertsOnlyLosslessNumbers) {
  for (const char* text : {"007", "1.10", "1e5", "+3", "-0", "nan", "inf", "12345678901234567890", "1,5"})
    EXPECT_EQ(makeVariableCell(text), Cell(text));
  EXPECT_EQ(makeVariableCell("-12"), Cell(-12));
  EXPECT_EQ(makeVariableCell("0.25"), Cell(0.25));
}

TEST_F(TablesTest, SecondSittingJoinsToTrials) {
  SessionHeader& header = getSession("<b>").record.header;
  header.subject = "=1+1";
  header.sitting = 2;
  std::ranges::stable_sort(study.sessions, {}, [](const Session& session) { return session.record.header.sitting; });
  const Analysis analysis = analyseModels({});
  const Table trials = kTrialTable.compute(analysis);
  const Table aois = kAoiTable.compute(analysis);
  for (const auto& row : aois.rows) {
    Conditions keys;
    for (const char* column : {"subject", "sitting", "trial"}) keys.emplace_back(column, aois.getCell(row, column));
    EXPECT_EQ(findCell(trials, keys, "image"), aois.getCell(row, "image"));
  }
  EXPECT_EQ(findCell(aois, {{"image", "1.png"}, {"aoi", "<b>"}, {"sitting", 2}}, "viewer"), Cell("=1+1#2"));
}

TEST_F(TablesTest, ListsEachDisplayOfImportedTrial) {
  Session& session = getSession("<b>");
  std::vector<TrialRecord>& trials = session.record.trials;
  trials[1].presentations.push_back(trials[2].presentations[0]);
  trials[1].presentations[1].offset_ms = trials[1].presentations[1].onset_ms + 750;
  trials.pop_back();
  for (TrialRecord& trial : trials) trial.variables = {{"points", "7"}};
  editViewings(session, [](auto& viewings) {
    viewings[2].trial_index = 1;
    viewings[2].presentation_index = 1;
    viewings[2].fixations.resize(4);
  });
  const Analysis analysis = analyseModels({}, {.subjects = {"<b>"}});
  const Table table = kTrialTable.compute(analysis);
  EXPECT_EQ(findCell(table, {{"trial", 2}, {"display", 1}}, "image"), Cell("2.png"));
  expectNumbers(table, {{"image", "3.png"}}, {{"trial", 2}, {"display", 2}, {"memorize_ms", 750}});
  // A trial's variable is one observation, whereas each display has its own duration.
  EXPECT_EQ(computeTrialMeasure(analysis, "points").trials.size(), 2);
  EXPECT_TRUE(
      std::ranges::contains(computeTrialMeasure(analysis, "memorize_ms").trials, 750.0, &TrialMeasure::Trial::value));
  const QualityGrid grid(analysis, QualityMeasure::Fixations);
  EXPECT_THAT(grid.matrix.column_names, testing::ElementsAre("1", "2", "2.2"));
  EXPECT_THAT(grid.matrix.values, testing::ElementsAre(6, 6, 4));
}

TEST_F(TablesTest, PressWithoutClickIsDetectionOnlyWithoutLocateChange) {
  convertToNativeRecordings();
  for (Session& session : study.sessions) {
    for (Trial& trial : session.record.header.plan) trial.change = Change::Colour;
    for (TrialRecord& trial : session.record.trials) trial.outcome = Outcome::Responded;
    session.record.trials[0].outcome = Outcome::Hit;
    session.record.trials[0].click_latency_ms = 420;
  }
  expectNumbers(kDetectionTable.compute(makeAnalysis()), {}, {{"trials", 9}, {"detected", 3}});
  expectNumbers(kTrialTable.compute(makeAnalysis()), {{"subject", "<b>"}, {"trial", 1}}, {{"click_latency_ms", 420}});
  getSession("<b>").record.header.settings.protocol.locate_change = false;
  expectNumbers(kDetectionTable.compute(makeAnalysis()), {}, {{"detected", 5}});
}

TEST_F(TablesTest, ScreenTableGivesResponseToItsScreen) {
  convertToNativeRecordings();
  Session& session = getSession("<b>");
  session.record.header.plan[2].change = Change::Form;
  TrialRecord& trial = session.record.trials[2];
  trial.presentations.push_back({.screen = kSearchScreen, .image = "1.png", .onset_ms = 9000, .offset_ms = 9800});
  trial.outcome = Outcome::WrongLocation;
  trial.rt_ms = 790;
  editViewings(session, [](auto& viewings) { viewings.push_back({.trial_index = 2, .presentation_index = 1}); });
  const Table table = kScreenTable.compute(analyseModels({}, {.subjects = {"<b>"}}));
  expectNumbers(table, {{"screen", "search"}, {"response", "press"}},
                {{"trial", 3}, {"onset_ms", 9000}, {"duration_ms", 800}, {"correct", 0}, {"rt_ms", 790}});
  EXPECT_EQ(findCell(table, {{"screen", "memorize"}, {"trial", 3}}, "rt_ms"), Cell());
  EXPECT_EQ(kScreenTable.compute(analyseModels({}, {.screen = kSearchScreen})).rows.size(), 1);
}

TEST_F(TablesTest, SelectsImportedDisplaysByEitherName) {
  for (const ScreenName& screen : {kMemorizeScreen, kStimulusScreen})
    EXPECT_EQ(selectViewings(study, {.screen = screen}).countSubjects(), 3);
  EXPECT_ERROR(selectViewings(study, {.screen = ScreenName("mask")}), "there is no screen mask; the screens are");
}

}  // namespace
}  // namespace gazewright::analysis
