#include "app/controller/recalibration_input.h"

#include <gmock/gmock.h>

#include "core/base/error.h"

namespace gazewright::app {
namespace {

TEST(ParsePointNumbers, AcceptsIntegersAndRejectsOtherText) {
  EXPECT_THAT(parsePointNumbers("9, 2;4 2"), testing::ElementsAre(2, 4, 9));
  EXPECT_THAT([] { return parsePointNumbers("1 top"); }, testing::ThrowsMessage<Error>(testing::HasSubstr("\"top\"")));
}

}  // namespace

}  // namespace gazewright::app
