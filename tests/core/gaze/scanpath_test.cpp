#include "core/gaze/scanpath.h"

#include <gmock/gmock.h>

namespace gazewright::inline core {
namespace {

TEST(ClipFixation, TruncatesAtEndOfInterval) {
  EXPECT_EQ(clipFixation({{}, 90, 50}, {100, 200}), (Fixation{{}, -10, 50}));
  EXPECT_EQ(clipFixation({{}, 180, 50}, {100, 200}),
            (Fixation{.onset_ms = 80, .duration_ms = 20, .is_truncated = true}));
}

TEST(ComputeSaccadeAmplitudesDeg, SkipsLossesAndOffImageFixations) {
  const Scanpath path{
      .px_per_degree = 10,
      .fixations = {
          {{0, 0}}, {{30, 40}}, {.position_px = {0, 0}, .after_loss = true}, {{200, 0}}, {{0, 0}}, {{0, 20}}}};
  EXPECT_THAT(computeSaccadeAmplitudesDeg(path, {100, 100}), testing::ElementsAre(5, 2));
}

TEST(Viewer, DistinguishesRepetitionFromEqualLabel) {
  const Viewer repeated{"s1", 2};
  EXPECT_EQ(repeated.formatLabel(), "s1#2");
  EXPECT_NE(repeated, Viewer{"s1#2"});
  EXPECT_LT(repeated, Viewer{"s10"});
}

}  // namespace
}  // namespace gazewright::inline core
