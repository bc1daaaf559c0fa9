#include "experiment/simulation/virtual_rig.h"

#include <algorithm>
#include <utility>

#include "core/base/descriptive_statistics.h"

namespace gazewright::experiment {

VirtualRig::VirtualRig(Display& display, const ScreenGeometry& screen, double rate_hz, Random random,
                       SimulatedEffects effects)
    : display_(&display),
      camera_period_ms_(1000 / rate_hz),
      subject_(screen, random, std::move(effects)),
      camera_(random.fork("camera").generateBits()) {}

double VirtualRig::presentFrame(const ScreenContent& screen) {
  now_ms_ = display_->presentFrame(screen);
  subject_.observeScreen(screen, now_ms_);
  return now_ms_;
}

std::vector<InputEvent> VirtualRig::takeInput() {
  std::vector<InputEvent> inputs = display_->takeInput();
  if (const auto press = subject_.takePress(now_ms_)) inputs.push_back(*press);
  return inputs;
}

std::vector<tracker::SourceSample> VirtualRig::readSamples(double now_ms) {
  std::vector<tracker::SourceSample> samples;
  // The camera is out of phase with the display, like a real one.
  for (next_frame_ms_ = next_frame_ms_.value_or(now_ms - 0.4 * camera_period_ms_); *next_frame_ms_ <= now_ms;
       *next_frame_ms_ += camera_period_ms_) {
    samples.push_back(tracker_.trackFrame(*next_frame_ms_, camera_.renderFrame(subject_.computePose(*next_frame_ms_))));
  }
  return samples;
}

std::optional<double> computeFixationErrorDeg(const Session& session, std::span<const GroundTruthFixation> ground_truth,
                                              double clock_offset_ms) {
  const bool has_scene_a =
      std::ranges::contains(session.record.header.getScreens(), kMemorizeScreen, &ScreenSpec::name);
  RunningStatistics errors;
  for (const Viewing& viewing : session.viewings) {
    const Presentation& presentation = session.getPresentation(viewing);
    // The earlier trials of a resumed session have no ground truth.
    if ((has_scene_a ? presentation.screen != kMemorizeScreen : presentation.image.empty()) || ground_truth.empty() ||
        presentation.onset_ms - clock_offset_ms < ground_truth.front().time.from_ms)
      continue;
    for (const Fixation& fixation : viewing.fixations) {
      const double middle_ms = presentation.onset_ms + *fixation.onset_ms + *fixation.duration_ms / 2 - clock_offset_ms;
      const auto true_fixation = std::ranges::lower_bound(
          ground_truth, middle_ms, {}, [](const GroundTruthFixation& candidate) { return candidate.time.to_ms; });
      if (true_fixation == ground_truth.end()) continue;
      errors.add(session.record.header.settings.screen->computeAngleDeg(
          presentation.placement.screenFromImage(fixation.position_px), true_fixation->screen_px));
    }
  }
  return errors.getMean();
}

}  // namespace gazewright::experiment
