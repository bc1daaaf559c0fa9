#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <string>
#include <vector>

#include "core/storage/sample_codec.h"
#include "tests/support/files.h"

namespace gazewright {
namespace {

TEST(FeatureCodec, RoundTripsFramesWithOneAndTwoEyes) {
  const EyeFeatures eye{Ellipse{{10, 20}, 30, 28, 45}, 0.9, {{1, 2}, {3, 4}}};
  const std::vector<FrameFeatures> frames{{eye}, {eye, EyeFeatures()}, {{}, eye}, {}, {eye, eye}};
  std::string block;
  for (const FrameFeatures& frame : frames) appendEncoded(block, frame);
  std::vector<FrameFeatures> decoded;
  decodeInto(decoded, block);
  EXPECT_EQ(decoded, frames);
}

TEST(FeatureCodec, DecodesSingleEyeLayout) {
  const auto bytes = std::bit_cast<std::array<char, 72>>(std::array<double, 9>{10, 20, 30, 28, 45, 0.5, 1, 7, 8});
  std::vector<FrameFeatures> decoded;
  decodeInto(decoded, {bytes.data(), bytes.size()});
  EXPECT_EQ(decoded, std::vector{(FrameFeatures{{Ellipse{{10, 20}, 30, 28, 45}, 0.5, {{7, 8}}}})});
}

TEST(FeatureCodec, RejectsSecondEyeWithoutFirst) {
  const auto bytes = std::bit_cast<std::array<char, 56>>(std::array<double, 7>{10, 20, 30, 28, 45, 0.5, -1});
  std::vector<FrameFeatures> decoded;
  EXPECT_ERROR(decodeInto(decoded, {bytes.data(), bytes.size()}), "follows no first eye");
}

}  // namespace
}  // namespace gazewright
