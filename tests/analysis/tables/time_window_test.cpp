#include "tests/analysis/tables/tables_fixture.h"

namespace gazewright::analysis {
namespace {

// Subject "=1+1" is on the AOI "=1+1" from 0 to 200 and 400 to 600 ms, and on "<b>" from 200 to 400 and 600 to 800 ms.
TEST_F(TablesTest, DwellIsClippedToTimeWindow) {
  const Analysis analysis = makeAnalysis({.from_ms = 330, .to_ms = 450});
  const Conditions scanpath{{"image", "1.png"}, {"subject", "=1+1"}};
  const auto select_aoi = [&](const Table& table, const char* aoi) { return filterRows(table, "aoi", aoi); };
  const Table aois = kAoiTable.compute(analysis);
  expectNumbers(select_aoi(aois, "<b>"), scanpath, {{"dwell_ms", 70}, {"fixations", 0}, {"visits", 0}});
  expectNumbers(select_aoi(aois, "=1+1"), scanpath, {{"dwell_ms", 50}, {"fixations", 1}, {"first_fixation_ms", 400}});
  expectNumbers(select_aoi(kVisitTable.compute(analysis), "<b>"), scanpath,
                {{"dwell_ms", 70}, {"onset_ms", 330}, {"fixations", 0}});
  expectNumbers(kAoiSummaryTable.compute(analysis), {{"image", "1.png"}, {"aoi", "<b>"}},
                {{"dwell_ms", (70.0 + 50) / 3}});
}

TEST_F(TablesTest, RandomTimeBinsSumToWhole) {
  Random random(3);
  std::map<std::string, double> sums;
  for (double from_ms = 0; from_ms < 1200;) {
    const double to_ms = from_ms + random.sampleUniform(20, 300);
    const Analysis analysis = analyseModels({}, {.from_ms = from_ms, .to_ms = to_ms});
    for (const TableDefinition* definition : {&kAoiTable, &kVisitTable}) {
      const Table table = definition->compute(analysis);
      for (const auto& row : table.rows) {
        for (const char* column : {"dwell_ms", "fixations"})
          sums[std::format("{} {}", definition->name, column)] += getCellNumber(table.getCell(row, column)).value();
      }
    }
    from_ms = to_ms;
  }
  // Each of the nine scanpaths has five fixations of 200 ms on AOIs, and one on the background.
  EXPECT_NEAR(sums["aois dwell_ms"], 9 * 5 * 200, 1e-6);
  EXPECT_NEAR(sums["visits dwell_ms"], 9 * 6 * 200, 1e-6);
  EXPECT_EQ(sums["aois fixations"], 9 * 5);
  EXPECT_EQ(sums["visits fixations"], 9 * 6);
}

// From 1000 ms on, every subject is at (200, 230). The models get there only after more fixations than a subject has.
TEST_F(TablesTest, TimeWindowAppliesToModels) {
  std::vector<std::string> rows(50, "330,70,20");
  rows.emplace_back("200,230,200");
  const Analysis analysis = analyseModels({writeTableModel("timed", "x_px,y_px,duration_ms", rows),
                                           writeTableModel("early", "x_px,y_px,onset_ms", {"200,230,0", "70,70,1100"}),
                                           writeTableModel("untimed", "x_px,y_px", {"200,230"})},
                                          {.from_ms = 1000});
  const Table sp = kSpTable.compute(analysis);
  expectNumbers(sp, {{"predictor", "timed"}}, {{"mean", 1}, {"points", 1}});
  expectNumbers(sp, {{"predictor", "early"}}, {{"mean", 0}});
  expectNumbers(sp, {{"predictor", "centre"}}, {{"mean", 1}});
  const Table scores = kScoreTable.compute(analysis);
  for (const auto& row : filterRows(scores, "model", "untimed").rows) EXPECT_EQ(scores.getCell(row, "value"), Cell());
  const Table nss = filterRows(filterRows(filterRows(scores, "metric", "nss"), "image", "1.png"), "subject", "<b>");
  EXPECT_GT(getCellNumber(findCell(nss, {{"model", "timed"}}, "value")).value(), 5);
  EXPECT_LT(getCellNumber(findCell(nss, {{"model", "early"}}, "value")).value(), 0);
  EXPECT_THAT(filterRows(kAoiTable.compute(analysis), "subject", "untimed").rows, testing::IsEmpty());
}

}  // namespace
}  // namespace gazewright::analysis
