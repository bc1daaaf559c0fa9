#include "tracker/synthetic_eye/simulated_camera.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "tracker/synthetic_eye/paint.h"

namespace gazewright::tracker {
namespace {

constexpr Point kMaxHeadOffsetMm{11, 6};
constexpr double kMaxHeadDepthMm = 30;
constexpr Size kFaceMarginPx{128, 76};  // Covers kMaxHeadOffsetMm at the maximum magnification and camera roll.
constexpr int kNoiseMarginPx = 256;
constexpr int kOpennessSteps = 5;
constexpr double kDropStepMm = 1;
constexpr double kDropMmPerDeg = 0.16;

FaceAppearance sampleFace(Random& random) {
  FaceAppearance face{.seed = random.generateBits(), .skin_intensity = random.sampleUniform(140, 190)};
  face.sclera_intensity = face.skin_intensity * random.sampleUniform(0.95, 1.1);
  face.half_width_mm = random.sampleUniform(13, 15);
  face.upper_mm = random.sampleUniform(5.2, 6.2);
  face.lower_mm = random.sampleUniform(5, 5.8);
  face.skew = random.sampleUniform(-0.15, 0.15);
  face.upper_lashes.length_mm = random.sampleUniform(3, 5);
  face.upper_lashes.liner = random.sampleUniform(0.2, 0.5);
  return face;
}

EyeballAppearance sampleEyeball(Random& random, Point camera_deg) {
  EyeballAppearance eyeball{.seed = random.generateBits(),
                            .centre_mm = Point{toRadians(camera_deg.x), toRadians(camera_deg.y)} * -10,
                            .iris_diameter_mm = random.sampleUniform(11.3, 12.3),
                            .iris_intensity = random.sampleUniform(80, 120),
                            .pupil_intensity = random.sampleUniform(15, 35),
                            .texture_contrast = random.sampleUniform(0.04, 0.1),
                            .pupil_offset_mm = sampleNormalOffset(random, 0.1)};
  const Point spread{random.sampleUniform(0.26, 0.36), random.sampleUniform(0.2, 0.26)};
  const bool has_four_lights = random.sampleBernoulli(0.5);
  for (const double side : {-1, 1}) {
    eyeball.lights.push_back({{side * spread.x, has_four_lights ? spread.y : 0}});
    if (has_four_lights) eyeball.lights.push_back({{side * spread.x, -spread.y}});
  }
  Random shift_random = random.fork("pupil shift");
  eyeball.pupil_shift_per_mm = sampleNormalOffset(shift_random, 0.02);
  return eyeball;
}

}  // namespace

SimulatedEyeCamera::SimulatedEyeCamera(std::uint64_t seed)
    : random_(seed),
      view_{.px_per_mm = random_.sampleUniform(8.5, 9.5),
            .rotation = makeUnitVector(random_.sampleUniform(-0.08, 0.08))},
      camera_deg_{random_.sampleUniform(-3, 3), random_.sampleUniform(-8, -2)},
      camera_distance_mm_(random_.fork("distance").sampleUniform(220, 340)),
      face_(sampleFace(random_)),
      eyeball_(sampleEyeball(random_, camera_deg_)),
      noise_(view_.size.height + kNoiseMarginPx, view_.size.width + kNoiseMarginPx) {
  const double noise_sd = random_.sampleUniform(1.5, 3);
  cv::RNG(random_.generateBits()).fill(noise_, cv::RNG::NORMAL, 0, noise_sd);
}

SimulatedEyeCamera::HeadProjection SimulatedEyeCamera::projectHead(const EyePose& pose) const {
  const double depth_mm = std::clamp(pose.head_depth_mm, -kMaxHeadDepthMm, kMaxHeadDepthMm);
  return {{-std::clamp(pose.head_mm.x, -kMaxHeadOffsetMm.x, kMaxHeadOffsetMm.x),
           std::clamp(pose.head_mm.y, -kMaxHeadOffsetMm.y, kMaxHeadOffsetMm.y)},
          camera_distance_mm_ / (camera_distance_mm_ + depth_mm)};
}

EyeView SimulatedEyeCamera::computeView(const EyePose& pose) const {
  const HeadProjection head = projectHead(pose);
  EyeView view = view_;
  view.px_per_mm *= head.magnification;
  view.origin_px = view.toImage(head.offset_mm);
  return view;
}

// The eye is small compared with its distance, so it is projected in parallel along the ray from the camera.
EyeballPose SimulatedEyeCamera::computeEyeballPose(const EyePose& pose) const {
  const HeadProjection head = projectHead(pose);
  const Point ray = head.offset_mm * (head.magnification / camera_distance_mm_);
  // Rotates the line of sight from screen axes to the ray's axes, about the horizontal axis and then the vertical one.
  const Point line_of_sight{-std::tan(toRadians(pose.gaze_deg.x)), std::tan(toRadians(pose.gaze_deg.y))};
  const auto [depth, down] =
      rotatePoint({1, line_of_sight.y}, makeUnitVector(toRadians(camera_deg_.y) + std::atan(ray.y)));
  const Point horizontal =
      rotatePoint({depth, line_of_sight.x}, makeUnitVector(toRadians(camera_deg_.x) + std::atan(ray.x)));
  return {{toDegrees(std::atan2(horizontal.y, horizontal.x)), toDegrees(std::atan2(down, norm(horizontal)))},
          std::clamp(pose.pupil_mm, 1.0, 9.0),
          head.magnification};
}

const FaceLayers& SimulatedEyeCamera::getFaceLayers(const EyePose& pose) {
  const int openness = cvRound(std::clamp(pose.openness, 0.0, 1.0) * kOpennessSteps);
  const int drop = cvRound(std::clamp(pose.gaze_deg.y, -25.0, 25.0) * kDropMmPerDeg / kDropStepMm);
  FaceLayers& face = face_cache_[{openness, drop}];
  if (face.composite.empty()) {
    EyeView padded_view = view_;
    padded_view.size = {view_.size.width + 2 * kFaceMarginPx.width, view_.size.height + 2 * kFaceMarginPx.height};
    padded_view.origin_px += {kFaceMarginPx.width, kFaceMarginPx.height};
    face = renderFace(face_, {static_cast<double>(openness) / kOpennessSteps, drop * kDropStepMm}, padded_view);
  }
  return face;
}

// The face shifts by whole pixels and keeps its size, so that its layers can be cached. The eyeball has its exact
// position and magnification.
GreyImage SimulatedEyeCamera::renderFrame(const EyePose& pose) {
  const EyeView view = computeView(pose);
  const Point shift = view.origin_px - view_.origin_px;
  const cv::Size size(view.size.width, view.size.height);
  const cv::Point corner(kFaceMarginPx.width - cvRound(shift.x), kFaceMarginPx.height - cvRound(shift.y));
  GreyImage image =
      eyeball_.renderImage(getFaceLayers(pose).cropLayers({corner, size}), computeEyeballPose(pose), view);
  const int noise_x = static_cast<int>(random_.sampleIndex(kNoiseMarginPx));
  const int noise_y = static_cast<int>(random_.sampleIndex(kNoiseMarginPx));
  for (int y = 0; y < size.height; ++y) {
    uchar* __restrict row = image[y];
    const schar* __restrict noise = noise_[noise_y + y] + noise_x;
    for (int x = 0; x < size.width; ++x) row[x] = std::clamp<short>(row[x] + noise[x], 0, 255);
  }
  return image;
}

Ellipse SimulatedEyeCamera::projectPupil(const EyePose& pose) const {
  return eyeball_.projectPupil(computeEyeballPose(pose), computeView(pose)).toEllipse();
}

}  // namespace gazewright::tracker
