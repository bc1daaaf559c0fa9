#pragma once

#include <cmath>
#include <opencv2/core/matx.hpp>
#include <vector>

#include "core/geometry/screen.h"
#include "tracker/calibration/target_frames.h"

namespace gazewright::tracker {

// Computes exact features from a three-dimensional eye, a pinhole camera below the line of sight, and point lamps. The
// axes point right, down and towards the screen, from the eye's rest position. Lengths are in millimetres.
struct GeometricEye {
  enum class Lamps { OnCamera, OnScreen };

  ScreenGeometry screen;
  double camera_distance_mm = 120;
  Lamps lamps = Lamps::OnCamera;
  std::size_t lamp_count = 4;
  Point pupil_shift_per_mm;

  // The magnification at rest is 9 px per mm.
  [[nodiscard]] EyeFeatures computeFeatures(Point gaze_px, const cv::Vec3d& head_mm = {}, double pupil_mm = 4) const {
    const cv::Vec3d down(0, std::cos(0.2), -std::sin(0.2));
    const cv::Vec3d backward(0, std::sin(0.2), std::cos(0.2));
    const cv::Vec3d camera = backward * camera_distance_mm;
    const auto compute_scale = [&](const cv::Vec3d& point) {
      return 9 * camera_distance_mm / backward.dot(camera - point);
    };
    const auto project_point = [&](const cv::Vec3d& point) {
      return Point{320, 240} + Point{-point[0], down.dot(point)} * compute_scale(point);
    };
    const Point gaze_mm = screen.mmFromPx(gaze_px);
    const cv::Vec3d axis = cv::normalize(cv::Vec3d(gaze_mm.x, gaze_mm.y, screen.distance_mm) - head_mm);
    const cv::Vec3d cornea = head_mm + axis * 5.5;
    const cv::Vec3d pupil =
        head_mm + axis * 10 + cv::Vec3d(pupil_shift_per_mm.x, pupil_shift_per_mm.y, 0) * (pupil_mm - 4);
    const double diameter_px = pupil_mm * compute_scale(pupil);
    EyeFeatures eye{Ellipse{project_point(pupil), diameter_px, diameter_px}, 1};
    for (const Point corner : {Point{-1, -0.8}, {1, -0.8}, {-1, 0.8}, {1, 0.8}}) {
      const cv::Vec3d lamp = lamps == Lamps::OnCamera
                                 ? camera + (cv::Vec3d(corner.x, 0, 0) + down * corner.y) * (0.2 * camera_distance_mm)
                                 : cv::Vec3d(200 * corner.x, 200 * corner.y, screen.distance_mm);
      // A convex mirror forms the image of a distant lamp at half its radius of 7.8 mm.
      eye.glints.push_back(project_point(cornea + cv::normalize(lamp - cornea) * 3.9));
    }
    eye.glints.resize(lamp_count);
    return eye;
  }

  [[nodiscard]] std::vector<TargetFrames> makeNineTargets() const {
    std::vector<TargetFrames> targets;
    for (const double y : {140, 540, 940}) {
      for (const double x : {260, 960, 1660})
        targets.push_back({{x, y}, std::vector(20, FrameFeatures{computeFeatures({x, y})})});
    }
    return targets;
  }

  // Appends two targets during which the head moves by 7 mm sideways, 4 mm vertically and 14 mm in depth.
  [[nodiscard]] std::vector<TargetFrames> makeTargetsWithHeadMovement() const {
    std::vector<TargetFrames> targets = makeNineTargets();
    for (const Point target_px : {Point{384, 378}, {1536, 702}}) {
      targets.push_back({.target_px = target_px, .kind = TargetKind::HeadMovement});
      targets.back().frames.resize(300);
      for (int i = 0; FrameFeatures& frame : targets.back().frames) {
        frame.first =
            computeFeatures(target_px, {7 * std::sin(0.05 * i), 4 * std::sin(0.07 * i), 14 * std::sin(0.03 * i)});
        ++i;
      }
    }
    return targets;
  }
};

}  // namespace gazewright::tracker
