#include <vector>

#include "tests/analysis/tables/tables_fixture.h"

namespace gazewright::analysis {
namespace {

TEST_F(TablesTest, TimingTableGivesEachTrialItsOnsetMethodAndCamera) {
  std::vector<TrialRecord>& trials = getSession("<b>").record.trials;
  trials[0].timing = DisplayTiming{6.25, true, true, WindowSystem::X11};
  trials[0].camera = LockedCamera{.rate_hz = 120, .exposure_ms = 4.2, .exposure = 42, .gain = 16, .warning = "focus"};
  trials[1].timing = DisplayTiming{12.5, true, true, WindowSystem::XWayland};
  trials[2].timing = DisplayTiming{20, false, true};
  const Table table = kTimingTable.compute(analyseModels({}));
  EXPECT_EQ(table.rows.size(), 3);  // The other subjects' trials have no timing.
  expectNumbers(table, {{"trial", 1}},
                {{"position", 1},
                 {"refresh_ms", 6.25},
                 {"camera_rate_hz", 120},
                 {"exposure_ms", 4.2},
                 {"exposure_raw", 42},
                 {"gain", 16}});
  expectNumbers(table, {{"trial", 3}}, {{"position", 3}, {"refresh_ms", 20}});
  const auto get_cells = [&](int trial_number) {
    const auto get_cell = [&](const char* column) { return findCell(table, {{"trial", trial_number}}, column); };
    return std::vector{get_cell("onset_method"), get_cell("window_system"), get_cell("onsets_verified"),
                       get_cell("camera_warning")};
  };
  EXPECT_THAT(get_cells(1), testing::ElementsAre(Cell("flip"), Cell("x11"), Cell(true), Cell("focus")));
  EXPECT_THAT(get_cells(2), testing::ElementsAre(Cell("flip"), Cell("xwayland"), Cell(false), Cell()));
  EXPECT_THAT(get_cells(3), testing::ElementsAre(Cell("clock"), Cell(), Cell(false), Cell()));
  EXPECT_EQ(findCell(table, {{"trial", 2}}, "gain"), Cell());
  EXPECT_EQ(kTimingTable.compute(analyseModels({}, {.images = {"2.png"}})).rows.size(), 1);
}

}  // namespace
}  // namespace gazewright::analysis
