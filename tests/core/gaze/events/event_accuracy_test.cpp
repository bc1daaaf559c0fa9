#include <gmock/gmock.h>

#include <format>

#include "core/gaze/events/event_parser.h"
#include "core/gaze/events/fixation_classifier.h"
#include "core/nn/pass.h"
#include "tests/support/synthetic_gaze.h"

namespace gazewright::inline core {
namespace {

void expectFixationsRecovered(const SyntheticGazeOptions& options) {
  SCOPED_TRACE(std::format("{} Hz, noise {}", formatValue(options.rate_hz), formatValue(options.noise_deg)));
  const SyntheticGaze gaze = generateSyntheticGaze(options, Random(1));
  std::vector<GazeEvent> detected = parseEvents(gaze.samples, SyntheticGaze::kPxPerDegree, {.min_fixation_ms = 83});
  std::erase_if(detected, [](const GazeEvent& event) { return event.kind != EventKind::Fixation; });
  ASSERT_EQ(detected.size(), gaze.fixations.size());
  const double tolerance_ms = 25 + 2000 / options.rate_hz;
  for (std::size_t i = 0; i < detected.size(); ++i) {
    const SyntheticFixation& expected = gaze.fixations[i];
    EXPECT_NEAR(detected[i].onset_ms, expected.onset_ms, tolerance_ms);
    EXPECT_NEAR(detected[i].onset_ms + detected[i].duration_ms, expected.end_ms, tolerance_ms);
    EXPECT_LT(distance(detected[i].position_px.value(), expected.position_px) / SyntheticGaze::kPxPerDegree,
              0.1 + options.noise_deg);
  }
}

TEST(SyntheticFixations, RecoveredAt60HzWithNoise) {
  for (const double noise_deg : {0.05, 0.1, 0.15, 0.2})
    expectFixationsRecovered({.noise_deg = noise_deg, .fixation_count = 300});
}

TEST(SyntheticFixations, RecoveredAtAllSamplingRates) {
  for (const double rate_hz : {30, 60, 120, 250, 500, 1000, 2000}) {
    for (const double noise_deg : {0.0, 0.05}) expectFixationsRecovered({.rate_hz = rate_hz, .noise_deg = noise_deg});
  }
}

TEST(SyntheticFixations, RecoveredWithDropoutsAndJitter) {
  expectFixationsRecovered({.rate_hz = 60, .dropout_probability = 0.03, .jitter = 0.3});
  expectFixationsRecovered({.rate_hz = 300, .noise_deg = 0.3, .dropout_probability = 0.1, .jitter = 0.3});
}

TEST(FixationClassifier, MatchesGenericPass) {
  constexpr int kLength = 53;
  constexpr std::size_t kRadius = FixationClassifier::kReceptiveRadius;
  Random random(3);
  PlanarBuffer features;
  features.resize(BinFeatures::kFeatureCount, kLength);
  std::vector<float> interleaved(BinFeatures::kFeatureCount * kLength);
  for (std::size_t i = 0; i < interleaved.size(); ++i)
    interleaved[i] = features[i % BinFeatures::kFeatureCount][i / BinFeatures::kFeatureCount] = random.sampleNormal();
  nn::Pass pass(FixationClassifier::getBuiltinNetwork(), {kLength, 1});
  const std::span<const float> expected = pass.forward(interleaved);
  FixationClassifier classifier(FixationClassifier::getBuiltinNetwork());
  const std::span<const float> log_odds = classifier.computeLogOdds(features);
  ASSERT_EQ(log_odds.size(), kLength - 2 * kRadius);
  for (std::size_t i = 0; i < log_odds.size(); ++i)
    EXPECT_NEAR(log_odds[i], expected[(i + kRadius) * nn::kChannelBlock], 1e-3) << i;
}

}  // namespace
}  // namespace gazewright::inline core
