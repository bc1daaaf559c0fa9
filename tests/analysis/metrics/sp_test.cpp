#include "analysis/metrics/sp.h"

#include <gmock/gmock.h>

namespace gazewright::analysis {
namespace {

TEST(Sp, CountsFixationsWithinTwoDegreesInclusive) {
  const std::vector<Fixation> a{{{0, 0}}, {{12, 16}}, {{12, 16.1}}, {{500, 0}}};
  const std::vector<Fixation> b{{{0, 0}}};
  EXPECT_EQ(computeSp(a, b, 10), 0.5);
}

TEST(Sp, IsAsymmetric) {
  const std::vector<Fixation> a{{{0, 0}}, {{500, 0}}};
  const std::vector<Fixation> b{{{1, 1}}};
  EXPECT_EQ(computeSp(a, b, 10), 0.5);
  EXPECT_EQ(computeSp(b, a, 10), 1);
}

TEST(Sp, IsUndefinedWithoutFixations) {
  const std::vector<Fixation> single_fixation{{{0, 0}}};
  EXPECT_EQ(computeSp({}, single_fixation, 10), std::nullopt);
  EXPECT_EQ(computeSp(single_fixation, {}, 10), std::nullopt);
}

}  // namespace
}  // namespace gazewright::analysis
