#include "experiment/simulation/response_planner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace gazewright::experiment {
namespace {

constexpr double kImageResponseMs = 1800;
constexpr double kTextResponseMs = 800;
constexpr double kMinResponseMs = 150;
constexpr double kMaxTimeoutFraction = 0.5;  // Of the base response time, which leaves room for an effect.
constexpr double kTargetDwellMs = 400;
constexpr double kMinTargetDwellMs = 120;
constexpr double kTargetLatencyMs = 250;  // The minimum, from the onset.
constexpr double kMotorDelayMs = 200;     // From the end of the target's fixation to the response.
constexpr double kTrialLogSd = 0.1;
constexpr double kSubjectLogSd = 0.08;

// The presets score a press by the column `change`.
std::string getCorrectResponse(const PreparedScreen& screen) {
  if (screen.task == Task::Custom || screen.spec.response == ScreenResponse::None) return screen.spec.correct;
  return std::string(screen.trial.change == Change::None ? kNoResponse : kPressResponse);
}

}  // namespace

Point findPointInAoi(const Aoi& aoi, const Placement& placement) {
  constexpr int kGridRadius = 12;
  const Point centroid = computeCentroid(aoi.region);
  const double step_px = std::sqrt(computeArea(aoi.region)) / 4;
  std::optional<Point> nearest;
  for (int y = -kGridRadius; y <= kGridRadius; ++y) {
    for (int x = -kGridRadius; x <= kGridRadius; ++x) {
      const Point point = centroid + Point{x * step_px, y * step_px};
      if ((!nearest || distance(point, centroid) < distance(*nearest, centroid)) && contains(aoi.region, point))
        nearest = point;
    }
  }
  return placement.screenFromImage(nearest.value_or(centroid));
}

ResponsePlanner::ResponsePlanner(const ScreenGeometry& geometry, Random random, SimulatedEffects effects)
    : geometry_(geometry),
      random_(random),
      effects_(std::move(effects)),
      speed_factor_(std::exp(random_.sampleNormal(0, kSubjectLogSd))) {}

double ResponsePlanner::computePupilScale(const Trial& trial) const {
  return std::clamp(1 + sumEffects(effects_, EffectMeasure::PupilSize, trial) / 100, 0.5, 1.5);
}

double ResponsePlanner::sampleResponseTimeMs(const PreparedScreen& screen) {
  double base_ms = screen.images.empty() ? kTextResponseMs : kImageResponseMs;
  if (screen.spec.duration_ms) base_ms = std::min(base_ms, kMaxTimeoutFraction * *screen.spec.duration_ms);
  const bool is_rating = screen.spec.response == ScreenResponse::Rating;
  const double effect_ms = is_rating ? 0 : sumEffects(effects_, EffectMeasure::ResponseTime, screen.trial);
  return std::max(kMinResponseMs, base_ms * speed_factor_ * std::exp(random_.sampleNormal(0, kTrialLogSd)) + effect_ms);
}

std::optional<InputEvent> ResponsePlanner::chooseKey(const ResolvedScreen& spec, bool is_correct) {
  std::vector<std::string> keys = spec.keys;
  if (!spec.correct.empty()) {
    std::erase_if(keys, [&](const std::string& key) { return (key == spec.correct) != is_correct; });
  } else if (spec.response == ScreenResponse::Rating) {
    // The upper part of the scale after a correct response, and the lower part after an error.
    const auto removed_count = std::ssize(keys) / 3;
    was_correct_ ? keys.erase(keys.begin(), keys.begin() + removed_count)
                 : keys.erase(keys.end() - removed_count, keys.end());
  }
  if (keys.empty() && spec.duration_ms) return std::nullopt;
  if (keys.empty()) keys = spec.keys;
  return InputEvent{.kind = InputEvent::Kind::Key, .key = {keys[random_.sampleIndex(keys.size())]}};
}

std::optional<InputEvent> ResponsePlanner::chooseMouseInput(const PreparedScreen& screen, bool is_correct) const {
  const ResolvedScreen& spec = screen.spec;
  const std::string correct = getCorrectResponse(screen);
  const Aoi* aoi = spec.response == ScreenResponse::Click ? screen.findAoi(correct) : nullptr;
  const Point centre_px = geometry_.size_px.getCentre();
  if (!aoi) {
    const bool is_withheld = !correct.empty() && (correct == kNoResponse) == is_correct;
    return is_withheld && spec.duration_ms ? std::nullopt : std::optional(InputEvent{.position_px = centre_px});
  }
  const Placement placement = screen.getPlacement(geometry_.size_px);
  if (is_correct) return InputEvent{.position_px = findPointInAoi(*aoi, placement)};
  const double width = placement.image_px.width;
  const double height = placement.image_px.height;
  const std::array corners{Point{0.1 * width, 0.1 * height}, Point{0.9 * width, 0.1 * height},
                           Point{0.1 * width, 0.9 * height}, Point{0.9 * width, 0.9 * height}};
  const Point farthest =
      std::ranges::max(corners, {}, [&](Point corner) { return computeDistanceToRegion(aoi->region, corner); });
  return InputEvent{.position_px = placement.screenFromImage(farthest)};
}

ScreenPlan ResponsePlanner::planScreen(const PreparedScreen& screen, double onset_ms) {
  const ResolvedScreen& spec = screen.spec;
  ScreenPlan plan;
  double decision_ms = sampleResponseTimeMs(screen);
  if (spec.response == ScreenResponse::None) {
    decision_ms = 0.7 * spec.duration_ms.value_or(0);
  } else {
    plan.is_correct =
        random_.sampleBernoulli(kBaseAccuracy + sumEffects(effects_, EffectMeasure::Accuracy, screen.trial));
    plan.response = spec.keys.empty() ? chooseMouseInput(screen, plan.is_correct) : chooseKey(spec, plan.is_correct);
    if (plan.response) plan.response->time_ms = onset_ms + decision_ms;
    if (!getCorrectResponse(screen).empty()) was_correct_ = plan.is_correct;
  }
  if (const Aoi* target = screen.findAoi(spec.target_aoi)) {
    const double dwell_ms =
        std::max(kMinTargetDwellMs, kTargetDwellMs * speed_factor_ * std::exp(random_.sampleNormal(0, kTrialLogSd)) +
                                        sumEffects(effects_, EffectMeasure::TargetDwell, screen.trial));
    const double from_ms = onset_ms + std::max(kTargetLatencyMs, decision_ms - kMotorDelayMs - dwell_ms);
    plan.target_px = findPointInAoi(*target, screen.getPlacement(geometry_.size_px));
    plan.target_visit = {from_ms, from_ms + dwell_ms};
  }
  return plan;
}

}  // namespace gazewright::experiment
