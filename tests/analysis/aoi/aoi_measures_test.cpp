#include "analysis/aoi/aoi_measures.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/base/random.h"

namespace gazewright::analysis {
namespace {

constexpr std::size_t kWordCount = 5;

// The x of a fixation is the index of its word, or kWordCount for the background.
std::vector<AoiMeasures> measureWords(const std::vector<Fixation>& fixations) {
  const auto visits =
      mergeIntoVisits(fixations, {10, 10}, [](Point position_px) { return static_cast<std::size_t>(position_px.x); });
  return measureAois(fixations, visits, kWordCount);
}

Fixation makeWordFixation(double word_index, double duration_ms, bool after_loss = false) {
  return {.position_px = {word_index, 1}, .duration_ms = duration_ms, .after_loss = after_loss};
}

TEST(MeasureAois, ReadingMeasuresOfARegression) {
  std::vector<Fixation> fixations;
  for (const auto& [word_index, duration_ms] : std::vector<std::pair<double, double>>{
           {0, 200}, {2, 210}, {2, 120}, {1, 180}, {5, 90}, {2, 150}, {3, 250}, {2, 70}})
    fixations.push_back(makeWordFixation(word_index, duration_ms));
  const std::vector<AoiMeasures> words = measureWords(fixations);
  EXPECT_EQ(words[2].first_fixation_duration_ms, 210);
  EXPECT_EQ(words[2].getFirstPassMs(), 330);
  EXPECT_EQ(words[2].go_past_ms, 330 + 180 + 90 + 150);
  EXPECT_EQ(words[2].dwell_ms, 550);
  EXPECT_FALSE(words[2].is_skipped);
  EXPECT_TRUE(words[1].is_skipped);
  EXPECT_EQ(words[1].first_run_ms, 180);
  EXPECT_EQ(words[1].getFirstPassMs(), std::nullopt);
  EXPECT_EQ(words[1].go_past_ms, std::nullopt);
  EXPECT_EQ(words[3].go_past_ms, 320);
  EXPECT_TRUE(words[4].is_skipped);
  EXPECT_EQ(words[4].first_fixation_duration_ms, std::nullopt);
}

TEST(MeasureAois, TruncatedFixationHasNoFirstFixationDuration) {
  std::vector fixations{makeWordFixation(0, 200), makeWordFixation(1, 40)};
  fixations.back().is_truncated = true;
  const std::vector<AoiMeasures> words = measureWords(fixations);
  EXPECT_EQ(words[0].first_fixation_duration_ms, 200);
  EXPECT_EQ(words[1].first_fixation_duration_ms, std::nullopt);
  EXPECT_EQ(words[1].dwell_ms, 40);
}

TEST(MeasureAois, TrackingLossDoesNotEndTheFirstPassButLeavingTheImageDoes) {
  const auto words = measureWords({makeWordFixation(0, 100), makeWordFixation(0, 50, true), makeWordFixation(20, 30),
                                   makeWordFixation(0, 70), makeWordFixation(1, 100)});
  EXPECT_EQ(words[0].getFirstPassMs(), 150);
  EXPECT_EQ(words[0].go_past_ms, 250);
}

TEST(MeasureAois, ReadingMeasuresAreOrderedOnRandomScanpaths) {
  Random random(7);
  for (int repetition = 0; repetition < 200; ++repetition) {
    std::vector<Fixation> fixations(12);
    for (Fixation& fixation : fixations)
      fixation = makeWordFixation(std::floor(random.sampleUniform(0, 6)), std::round(random.sampleUniform(50, 400)));
    double go_past_sum_ms = 0;
    const std::vector<AoiMeasures> words = measureWords(fixations);
    for (const AoiMeasures& word : std::span(words).first(kWordCount)) {
      if (word.is_skipped) continue;
      EXPECT_LE(word.first_fixation_duration_ms, word.getFirstPassMs());
      EXPECT_LE(word.getFirstPassMs(), word.go_past_ms);
      EXPECT_LE(word.getFirstPassMs(), word.dwell_ms);
      go_past_sum_ms += word.go_past_ms.value();
    }
    // The go-past times partition the scanpath from its first word on.
    const auto first =
        std::ranges::find_if(fixations, [](const Fixation& fixation) { return fixation.position_px.x < 5; });
    EXPECT_EQ(go_past_sum_ms, computeDwellMs({first, fixations.end()}));
  }
}

}  // namespace
}  // namespace gazewright::analysis
