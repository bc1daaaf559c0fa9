#include <gmock/gmock.h>

#include <format>

#include "app/train/events/classifier_training.h"
#include "app/train/events/simulated_eye.h"
#include "app/train/events/simulated_tracker.h"
#include "core/gaze/events/adaptive_detector.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_gaze.h"

namespace gazewright::train::events {
namespace {

// Confusion matrix (parser, coder): (yes, yes) = 3, (yes, no) = 1, (no, yes) = 2, (no, no) = 4. Observed agreement is
// 0.7 and chance agreement is 0.5.
TEST(ComputeMeanKappa, MatchesKnownValue) {
  const LabelledTrial trial{.labels = {{1, 1, 1, 2, 1, 1, 2, 2, 0, 0}}};
  const auto parse_trial = [](const LabelledTrial&) {
    return std::vector<GazeEvent>{{EventKind::Fixation, 0, 4}, {EventKind::Saccade, 4, 6}};
  };
  EXPECT_NEAR(computeMeanKappa({trial}, parse_trial), 0.4, 1e-12);
}

TEST(LabelledFixations, AdaptiveKappaExceedsIvtAndIdt) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const char* dataset : {"events/lund2013", "events/hooge2018"}) {
    for (const std::string_view rate : kLabelledRates) {
      SCOPED_TRACE(std::format("{} {}", dataset, rate));
      const std::vector<LabelledTrial> trials = readLabelledTrials(getSharedDataPath(dataset), rate);
      const auto compute_kappa = [&](ParserMethod method) {
        return computeMeanKappa(trials, [&](const LabelledTrial& trial) {
          return parseEvents(trial.samples, trial.px_per_degree, {method});
        });
      };
      EXPECT_GT(compute_kappa(ParserMethod::Adaptive),
                std::max({0.7, compute_kappa(ParserMethod::Ivt), compute_kappa(ParserMethod::Idt)}));
    }
  }
}

TEST(TrainFixationClassifier, LearnsToSeparateSyntheticFixations) {
  Random random(1);
  FixationTrainingSet training_set;
  for (int i = 0; i < 100; ++i) training_set.addTrace(simulateTracker(simulateEye(3000, random), random));
  const nn::Network network = trainFixationClassifier(training_set, 500, random);
  const SyntheticGaze gaze = generateSyntheticGaze({.rate_hz = 250, .noise_deg = 0.05}, random);
  const std::vector events =
      parseEvents(gaze.samples, std::make_unique<AdaptiveDetector>(SyntheticGaze::kPxPerDegree, network));
  EXPECT_NEAR(std::ranges::count(events, EventKind::Fixation, &GazeEvent::kind), gaze.fixations.size(),
              0.05 * gaze.fixations.size());
}

}  // namespace
}  // namespace gazewright::train::events
