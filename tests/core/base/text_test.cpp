#include "core/base/text.h"

#include <gmock/gmock.h>

#include <vector>

namespace gazewright::inline core {
namespace {

TEST(FormatValue, UsesExponentOnlyForExtremeMagnitudes) {
  EXPECT_EQ(formatValue(100000.0), "100000");
  EXPECT_EQ(formatValue(0.0001), "0.0001");
  EXPECT_EQ(formatValue(-0.00001), "-1e-05");
  EXPECT_EQ(formatValue(1e16), "1e+16");
}

TEST(JoinText, FormatsEachValue) {
  EXPECT_EQ(joinText(std::vector{100000.0, 0.0001, 1e16}, ", "), "100000, 0.0001, 1e+16");
  EXPECT_EQ(joinText(std::vector<std::string>{"", "a"}, "|"), "|a");
}

TEST(FindUnusedName, AppendsLowestAvailableSuffix) {
  EXPECT_EQ(findUnusedName("a", "-", [](const std::string& name) { return name != "a" && name != "a-2"; }), "a-3");
}

}  // namespace
}  // namespace gazewright::inline core
