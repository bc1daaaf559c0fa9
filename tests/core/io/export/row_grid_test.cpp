#include "core/io/export/row_grid.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/base/random.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

TEST(ComputeRowGrid, PadsPauseAtMeasuredRate) {
  const RowGrid grid = computeRowGrid(std::vector<double>{0, 2, 4, 14, 16, 18});
  EXPECT_EQ(grid.rate_hz, 500);
  EXPECT_THAT(grid.padding_counts, testing::ElementsAre(0, 0, 0, 4, 0, 0));
}

TEST(ComputeRowGrid, RecoversRateFromRoundedTimestampsWithPauses) {
  Random random(7);
  for (const double rate_hz : {30, 60, 120, 300, 600, 750, 1200, 2000}) {
    SCOPED_TRACE(rate_hz);
    std::vector<double> times_ms;
    std::vector<std::size_t> expected_rows;
    for (std::size_t row = 0, segment = 0; segment < 4; ++segment, row += 50 + random.sampleIndex(1000)) {
      for (const std::size_t end = row + static_cast<std::size_t>(10 * rate_hz); row < end; ++row) {
        times_ms.push_back(std::floor(static_cast<double>(row) * 1000 / rate_hz));
        expected_rows.push_back(row);
      }
    }
    const RowGrid grid = computeRowGrid(times_ms);
    EXPECT_NEAR(grid.rate_hz, rate_hz, 1e-4 * rate_hz);
    double padding_count = 0;
    for (std::size_t index = 0; index < times_ms.size(); ++index) {
      padding_count += static_cast<double>(grid.padding_counts[index]);
      ASSERT_NEAR(padding_count, static_cast<double>(expected_rows[index] - index), 1e-4 * times_ms.size() + 1);
    }
  }
}

TEST(ComputeRowGrid, RejectsExcessivePadding) {
  EXPECT_ERROR(computeRowGrid(std::vector<double>{0, 1, 2, 3, 1e9}), "50 million rows");
}

}  // namespace
}  // namespace gazewright::inline core
