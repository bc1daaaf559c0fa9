#include "experiment/simulation/virtual_subject.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/study/responses.h"

namespace gazewright::experiment {
namespace {

constexpr double kAimSdDeg = 0.04;
constexpr double kMinSaccadeDeg = 1.5;
constexpr double kDistanceDecayDeg = 9;  // A target's selection rate decays to 1/e at this distance.
constexpr int kTargetCountWithoutAois = 12;
constexpr double kMinFixationMs = 130;
constexpr double kPupilTimeConstantMs = 200;

// Returns the fraction of a coarse grid of points around `centre_px` at which `a` and `b` differ by more than a
// threshold.
double computeChangedFraction(const PreparedImage& a, const PreparedImage& b, Point centre_px, double radius_px) {
  constexpr int kGridRadius = 4;
  constexpr int kDifferenceThreshold = 60;
  const auto get_colour = [](const PreparedImage& image, Point screen_px) {
    const QPoint pixel(qRound(screen_px.x) - image.placement.left_px, qRound(screen_px.y) - image.placement.top_px);
    return image.pixels.valid(pixel) ? image.pixels.pixel(pixel) : QRgb();
  };
  int changed_count = 0;
  for (int y = -kGridRadius; y <= kGridRadius; ++y) {
    for (int x = -kGridRadius; x <= kGridRadius; ++x) {
      const Point point = centre_px + Point{1.0 * x, 1.0 * y} * (radius_px / kGridRadius);
      const QRgb before = get_colour(a, point);
      const QRgb after = get_colour(b, point);
      changed_count +=
          qAbs(qRed(before) - qRed(after)) + qAbs(qGreen(before) - qGreen(after)) + qAbs(qBlue(before) - qBlue(after)) >
          kDifferenceThreshold;
    }
  }
  return changed_count / square(2 * kGridRadius + 1);
}

}  // namespace

VirtualSubject::VirtualSubject(const ScreenGeometry& screen, Random random, SimulatedEffects effects)
    : geometry_(screen),
      preference_random_(random.fork("tastes")),
      random_(random.fork("choices")),
      eye_(screen, random.fork("eye")),
      dwell_ms_(random_.sampleUniform(240, 320)),
      planner_(screen, random.fork("responses"), std::move(effects)) {}

void VirtualSubject::findGazeTargets(const PreparedImage& image) {
  const double scale = 1.0 * image.placement.displayed_px.width / image.placement.image_px.width;
  targets_.clear();
  for (const Aoi& aoi : image.stimulus->aois) {
    targets_.push_back({image.placement.screenFromImage(computeCentroid(aoi.region)),
                        scale * std::sqrt(computeArea(aoi.region) / std::numbers::pi),
                        preference_random_.fork(aoi.colour).sampleLogUniform(0.5, 2)});
  }
  // Some fixations land on random positions.
  const Size size = image.placement.image_px;
  const bool has_no_aois = targets_.empty();
  for (int i = 0; i < (has_no_aois ? kTargetCountWithoutAois : 2); ++i) {
    const Point point{random_.sampleUniform(0.15, 0.85) * size.width, random_.sampleUniform(0.15, 0.85) * size.height};
    targets_.push_back({image.placement.screenFromImage(point), 2 * geometry_.getPxPerDegree(), has_no_aois ? 1 : 0.4});
  }
}

void VirtualSubject::observeScreen(const ScreenContent& screen, double time_ms) {
  eye_.setHeadMovement(screen.requests_head_movement, time_ms);
  const bool was_locating = std::exchange(is_locating_, screen.mask.has_value());
  if (is_locating_) {
    if (was_locating) return;
    // The mask hides the scene, so the gaze rests and the click goes to the remembered position.
    next_saccade_ms_.reset();
    const Point click_px = change_px_.value_or(eye_.getTargetPx());
    press_ = {InputEvent::Kind::Press, time_ms + random_.sampleUniform(600, 1000),
              addGaussianNoise(click_px, 0.2 * geometry_.getPxPerDegree())};
    return;
  }
  const bool is_new = screen.target_px != screen_.target_px || screen.trial_screen != screen_.trial_screen;
  screen_ = screen;
  if (is_new) startScreen(time_ms);
}

void VirtualSubject::startScreen(double time_ms) {
  change_px_.reset();
  plan_.reset();
  is_target_visit_due_ = false;
  if (press_ && press_->time_ms > time_ms) press_.reset();
  next_saccade_ms_ = time_ms + random_.sampleUniform(170, 280);
  const PreparedScreen* screen = screen_.trial_screen.get();
  if (!screen) {
    final_pupil_scale_ = 1;
    return;
  }
  // A leading cross is the baseline of the pupil's response.
  if (!screen->images.empty() || !screen->spec.text.empty())
    final_pupil_scale_ = planner_.computePupilScale(screen->trial);
  if (!screen->images.empty()) findGazeTargets(screen->images.at(screen->spec.listImages().front()));
  if (screen->task == Task::Custom || planner_.hasEffects()) {
    plan_ = planner_.planScreen(*screen, time_ms);
    is_target_visit_due_ = plan_->target_px.has_value();
    if (plan_->response) press_ = plan_->response;
    if (plan_->is_correct) change_px_ = plan_->target_px;
  } else if (screen->spec.name == kMemorizeScreen) {
    scene_a_ = screen_.image;
    scene_a_fixations_px_.clear();
  }
}

Point VirtualSubject::addGaussianNoise(Point aim_px, double sd_px) {
  return aim_px + Point{random_.sampleNormal(0, sd_px), random_.sampleNormal(0, sd_px)};
}

VirtualSubject::GazeTarget& VirtualSubject::sampleGazeTarget() {
  // Exponential race: each target's time is exponentially distributed with its `rate`, and the minimum wins.
  std::vector<double> times;
  for (const GazeTarget& target : targets_) {
    const double rate = target.weight *
                        std::exp(-geometry_.computeAngleDeg(eye_.getTargetPx(), target.centre_px) / kDistanceDecayDeg) /
                        square(1 + target.visit_count);
    times.push_back(-std::log(1 - random_.sampleUniform()) / rate);
  }
  return targets_[std::ranges::min_element(times) - times.begin()];
}

bool VirtualSubject::detectsChange(const GazeTarget& target) {
  if (!scene_a_ || computeChangedFraction(*scene_a_, *screen_.image, target.centre_px, target.radius_px) < 0.1)
    return false;
  const bool was_fixated = std::ranges::any_of(scene_a_fixations_px_, [&](Point point) {
    return distance(point, target.centre_px) < target.radius_px + 2 * geometry_.getPxPerDegree();
  });
  return random_.sampleBernoulli(was_fixated ? 0.65 : 0.35);
}

double VirtualSubject::sampleFixationMs() {
  return std::clamp(dwell_ms_ * std::exp(random_.sampleNormal(0, 0.35)), kMinFixationMs, 900.0);
}

void VirtualSubject::startNextSaccade() {
  const double now_ms = *std::exchange(next_saccade_ms_, std::nullopt);
  const double aim_sd_px = kAimSdDeg * geometry_.getPxPerDegree();
  const Point centre_px = geometry_.size_px.getCentre();
  if (screen_.target_px) eye_.startSaccade(addGaussianNoise(*screen_.target_px, aim_sd_px), now_ms);
  const PreparedScreen* screen = screen_.trial_screen.get();
  if (!screen) return;
  if (screen->spec.until_gaze) {
    fixateGazeRegion(*screen, now_ms);
  } else if (is_target_visit_due_ && now_ms >= plan_->target_visit.from_ms) {
    is_target_visit_due_ = false;
    next_saccade_ms_ =
        eye_.startSaccade(addGaussianNoise(*plan_->target_px, aim_sd_px), now_ms) + plan_->target_visit.getDurationMs();
  } else if (!screen->images.empty()) {
    exploreImage(now_ms);
  } else if (screen->spec.has_cross) {
    eye_.startSaccade(addGaussianNoise(centre_px, aim_sd_px), now_ms);
  } else if (!screen_.text.empty()) {
    const Point word_px = centre_px + Point{random_.sampleUniform(-4, 4) * geometry_.getPxPerDegree(), 0};
    next_saccade_ms_ = eye_.startSaccade(word_px, now_ms) + sampleFixationMs();
  }
}

// It aims again if the screen has not ended, since a blink or the tracker's error can interrupt the hold.
void VirtualSubject::fixateGazeRegion(const PreparedScreen& screen, double now_ms) {
  constexpr double kRetryMs = 700;
  constexpr double kRegionAimSdDeg = 0.15;
  const Aoi* aoi = screen.findAoi(screen.spec.until_gaze->aoi);
  const Point aim_px =
      aoi ? findPointInAoi(*aoi, screen.getPlacement(geometry_.size_px)) : geometry_.size_px.getCentre();
  next_saccade_ms_ = eye_.startSaccade(addGaussianNoise(aim_px, kRegionAimSdDeg * geometry_.getPxPerDegree()), now_ms) +
                     screen.spec.until_gaze->hold_ms + kRetryMs;
}

// Other fixations avoid the target and its margin, so that the planned visit is its whole dwell time.
bool VirtualSubject::isNearPlannedTarget(Point position_px) const {
  if (!plan_ || !plan_->target_px) return false;
  const PreparedScreen& screen = *screen_.trial_screen;
  const Placement placement = screen.getPlacement(geometry_.size_px);
  return computeDistanceToRegion(screen.findAoi(screen.spec.target_aoi)->region,
                                 placement.imageFromScreen(position_px)) <
         1.5 * kTargetMarginDeg * placement.getImagePxPerDegree(geometry_);
}

void VirtualSubject::exploreImage(double now_ms) {
  if (change_px_ && !plan_) return;
  GazeTarget* target = nullptr;
  Point aim_px;
  for (int attempt = 0;
       attempt < 20 && (!target || geometry_.computeAngleDeg(aim_px, eye_.getTargetPx()) < kMinSaccadeDeg ||
                        isNearPlannedTarget(aim_px));
       ++attempt) {
    target = &sampleGazeTarget();
    aim_px = addGaussianNoise(target->centre_px, 0.3 * target->radius_px);
    if (isNearPlannedTarget(aim_px)) ++target->visit_count;
  }
  ++target->visit_count;
  const double saccade_end_ms = eye_.startSaccade(aim_px, now_ms);
  next_saccade_ms_ = saccade_end_ms + sampleFixationMs();
  if (is_target_visit_due_ && *next_saccade_ms_ > plan_->target_visit.from_ms - 1.5 * kMinFixationMs)
    next_saccade_ms_ = std::max(plan_->target_visit.from_ms, saccade_end_ms + kMinFixationMs);
  if (plan_) return;
  if (screen_.trial_screen->spec.name == kMemorizeScreen) scene_a_fixations_px_.push_back(aim_px);
  if (screen_.expects_press && detectsChange(*target)) {
    change_px_ = target->centre_px;
    press_ = {InputEvent::Kind::Press, saccade_end_ms + random_.sampleUniform(400, 650), geometry_.size_px.getCentre()};
  }
}

tracker::EyePose VirtualSubject::computePose(double time_ms) {
  while (next_saccade_ms_ && *next_saccade_ms_ <= time_ms) startNextSaccade();
  const double elapsed_ms = std::max(0.0, time_ms - std::exchange(pose_time_ms_, time_ms));
  pupil_scale_ = std::lerp(final_pupil_scale_, pupil_scale_, std::exp(-elapsed_ms / kPupilTimeConstantMs));
  tracker::EyePose pose = eye_.computePose(time_ms);
  pose.pupil_mm *= pupil_scale_;
  return pose;
}

std::optional<InputEvent> VirtualSubject::takePress(double time_ms) {
  return press_ && press_->time_ms <= time_ms ? std::exchange(press_, std::nullopt) : std::nullopt;
}

}  // namespace gazewright::experiment
