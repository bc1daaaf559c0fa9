#include <gmock/gmock.h>

#include <format>
#include <map>

#include "analysis/metrics/frechet.h"
#include "analysis/metrics/multimatch.h"
#include "analysis/metrics/scanmatch.h"
#include "analysis/metrics/string_edit.h"
#include "core/base/csv_reader.h"
#include "core/base/random.h"
#include "tests/support/files.h"

namespace gazewright::analysis {
namespace {

using Fixations = std::vector<Fixation>;
constexpr Size kOsiePx{800, 600};

Fixation makeFixation(double x, double y, double duration_ms = 200) { return {{x, y}, {}, duration_ms}; }

// Calls check(get_expected, a, b) for each pair of OSIE scanpaths in `file`, a table of reference values.
void forEachExpectedPair(const char* file, auto check) {
  std::map<std::string, Fixations> paths;
  for (CsvReader csv(getSharedDataPath("scenes/osie/fixations.csv"), {"image"}); csv.readRow();) {
    const auto read_number = [&](const char* name) { return csv.getRequiredNumber(csv.findColumn(name)); };
    paths[std::format("{} {}", csv.getText(csv.findColumn("image")), csv.getText(csv.findColumn("subject")))].push_back(
        makeFixation(read_number("x_px"), read_number("y_px"), read_number("duration_ms")));
  }
  int pair_count = 0;
  for (CsvReader csv(getSharedDataPath("scenes/expected") / file, {"image"}); csv.readRow(); ++pair_count) {
    SCOPED_TRACE(csv.formatLocation());
    const auto get_path = [&](const char* subject) {
      return paths.at(std::format("{} {}", csv.getText(csv.findColumn("image")), csv.getText(csv.findColumn(subject))));
    };
    check([&](const char* name) { return csv.getRequiredNumber(csv.findColumn(name)); }, get_path("subject_a"),
          get_path("subject_b"));
  }
  EXPECT_EQ(pair_count, 100);
}

TEST(MultiMatch, MatchesMultimatchGaze) {
  SKIP_WITHOUT_SHARED_DATA();
  forEachExpectedPair("multimatch.csv", [](auto get_expected, const Fixations& a, const Fixations& b) {
    const MultiMatch actual = computeMultiMatch(a, b, kOsiePx).value();
    EXPECT_NEAR(actual.vector, get_expected("vector"), 1e-9);
    EXPECT_NEAR(actual.direction, get_expected("direction"), 1e-9);
    EXPECT_NEAR(actual.length, get_expected("length"), 1e-9);
    EXPECT_NEAR(actual.position, get_expected("position"), 1e-9);
    EXPECT_NEAR(actual.duration.value(), get_expected("duration"), 1e-9);
  });
}

TEST(MultiMatch, MatchesMatlabToolbox) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto read_path = [](const char* file) {
    Fixations path;
    for (CsvReader csv(getSharedDataPath("scenes/expected") / file, {"start_x"}); csv.readRow();) {
      path.push_back(makeFixation(csv.getRequiredNumber(0), csv.getRequiredNumber(1), 1000 * csv.getRequiredNumber(2)));
    }
    return path;
  };
  const MultiMatch actual =
      computeMultiMatch(read_path("segment_10_sub-19.tsv"), read_path("segment_10_sub-01.tsv"), {1280, 720}).value();
  EXPECT_THAT((std::array{actual.vector, actual.direction, actual.length, actual.position, actual.duration.value()}),
              testing::Pointwise(testing::DoubleNear(1e-5), std::array{0.99082, 0.69902, 0.98927, 0.94767, 0.65563}));
}

TEST(MultiMatch, TranslationAffectsOnlyPosition) {
  const Fixations a{makeFixation(0, 0), makeFixation(100, 0), makeFixation(100, 200)};
  const Fixations b{makeFixation(30, 40, 100), makeFixation(130, 40, 100), makeFixation(130, 240, 100)};
  const MultiMatch actual = computeMultiMatch(a, b, kOsiePx).value();
  EXPECT_EQ(actual.vector, 1);
  EXPECT_EQ(actual.direction, 1);
  EXPECT_EQ(actual.length, 1);
  EXPECT_DOUBLE_EQ(actual.position, 0.95);
  EXPECT_EQ(actual.duration, 0.5);
}

TEST(MultiMatch, IsUndefinedForShortPathsOrMissingDurations) {
  const Fixations three_fixations{makeFixation(0, 0), makeFixation(100, 0), makeFixation(100, 200)};
  EXPECT_FALSE(computeMultiMatch(three_fixations, std::span(three_fixations).first(2), kOsiePx));
  EXPECT_FALSE(computeMultiMatch(three_fixations, Fixations{{{0, 0}}, {{5, 5}}, {{9, 0}}}, kOsiePx).value().duration);
}

TEST(ScanMatchAndFrechet, MatchReferenceImplementations) {
  SKIP_WITHOUT_SHARED_DATA();
  forEachExpectedPair("other_metrics.csv", [](auto get_expected, const Fixations& a, const Fixations& b) {
    EXPECT_NEAR(computeScanMatch(a, b, kOsiePx, ScanMatchTiming::OrderOnly).value(), get_expected("scanmatch"), 1e-8);
    EXPECT_NEAR(computeScanMatch(a, b, kOsiePx).value(), get_expected("scanmatch_duration"), 1e-8);
    EXPECT_NEAR(computeFrechetDistancePx(a, b).value(), get_expected("frechet_px"),
                2e-4);  // The reference is single precision.
  });
}

TEST(ScanMatch, MatchesFullNeedlemanWunschOnRandomScanpaths) {
  Random random(3);
  for (int iteration = 0; iteration < 200; ++iteration) {
    std::array<Fixations, 2> paths;
    std::array<std::vector<Point>, 2> symbols;
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t remaining = 1 + random.sampleIndex(12); remaining > 0; --remaining) {
        const Point bin{std::floor(random.sampleUniform(0, 8)), std::floor(random.sampleUniform(0, 6))};
        const std::size_t repeat_count = 1 + random.sampleIndex(7);
        paths[side].push_back(makeFixation(50 * bin.x + 7, 50 * bin.y + 7, 50 * static_cast<double>(repeat_count)));
        symbols[side].insert(symbols[side].end(), repeat_count, bin);
      }
    }
    const auto& [a, b] = symbols;
    std::vector table(a.size() + 1, std::vector<double>(b.size() + 1));
    for (std::size_t i = 0; i < a.size(); ++i) {
      for (std::size_t j = 0; j < b.size(); ++j) {
        table[i + 1][j + 1] = std::max({table[i][j] + 3.5 - distance(a[i], b[j]), table[i][j + 1], table[i + 1][j]});
      }
    }
    EXPECT_NEAR(computeScanMatch(paths[0], paths[1], kOsiePx).value(),
                table.back().back() / 3.5 / static_cast<double>(std::max(a.size(), b.size())), 1e-12);
  }
}

TEST(ScanMatch, IsUndefinedForMissingOrExcessiveDurations) {
  const Fixations timed_path{makeFixation(10, 10)};
  EXPECT_FALSE(computeScanMatch(timed_path, Fixations{{{10, 10}}}, kOsiePx));
  EXPECT_FALSE(computeScanMatch(timed_path, Fixations{makeFixation(10, 10, 1e12)}, kOsiePx));
  EXPECT_EQ(computeScanMatch(timed_path, Fixations{{{-90, 10}}}, kOsiePx, ScanMatchTiming::OrderOnly), 1);
}

TEST(Frechet, DependsOnFixationOrder) {
  const Fixations forward_path{makeFixation(0, 0), makeFixation(30, 40)};
  EXPECT_EQ(computeFrechetDistancePx(forward_path, forward_path), 0);
  EXPECT_EQ(computeFrechetDistancePx(forward_path, Fixations{makeFixation(30, 40), makeFixation(0, 0)}), 50);
  EXPECT_FALSE(computeFrechetDistancePx(forward_path, {}));
}

TEST(StringEdit, MatchesKnownLevenshteinDistance) {
  const std::vector<std::size_t> kitten{'k', 'i', 't', 't', 'e', 'n'};
  const std::vector<std::size_t> sitting{'s', 'i', 't', 't', 'i', 'n', 'g'};
  EXPECT_DOUBLE_EQ(computeStringEditSimilarity(kitten, sitting).value(), 4.0 / 7);
  EXPECT_FALSE(computeStringEditSimilarity(kitten, {}));
}

TEST(StringEdit, MergesFixationsInSameGridCell) {
  const Fixations path{makeFixation(0, 0),   makeFixation(159, 119), makeFixation(160, 0),
                       makeFixation(900, 0), makeFixation(160, 0),   makeFixation(799, 599)};
  EXPECT_THAT(findGridVisits(path, kOsiePx), testing::ElementsAre(0, 1, 1, 24));
}

}  // namespace
}  // namespace gazewright::analysis
