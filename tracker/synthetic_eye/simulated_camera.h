#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "core/base/random.h"
#include "tracker/synthetic_eye/eyeball.h"

namespace gazewright::tracker {

struct EyePose {
  Point gaze_deg;       // Eye rotation from the screen's normal, +x right and +y down, within 25 degrees.
  Point head_mm;        // From the rest position, +x right and +y down; clamped to 11 and 6 mm.
  double openness = 1;  // 0 is closed.
  double pupil_mm = 4;
  double head_depth_mm = 0;  // Away from the screen, clamped to 30 mm.
};

// A camera that films a synthetic eye. `seed` selects a plausible subject and laboratory rig: 320 x 240 pixels, sensor
// noise, and two or four lights on a camera 220 to 340 mm from the eye. As with a real camera, gaze to the screen's
// right moves the pupil left in the image.
class SimulatedEyeCamera {
 public:
  explicit SimulatedEyeCamera(std::uint64_t seed);

  [[nodiscard]] GreyImage renderFrame(const EyePose& pose);
  // Returns the ground-truth pupil outline for `pose`.
  [[nodiscard]] Ellipse projectPupil(const EyePose& pose) const;
  [[nodiscard]] double getCameraDistanceMm() const { return camera_distance_mm_; }

 private:
  struct HeadProjection {
    Point offset_mm;  // Along the image's axes.
    double magnification = 1;
  };

  [[nodiscard]] HeadProjection projectHead(const EyePose& pose) const;
  [[nodiscard]] EyeView computeView(const EyePose& pose) const;
  [[nodiscard]] EyeballPose computeEyeballPose(const EyePose& pose) const;
  const FaceLayers& getFaceLayers(const EyePose& pose);

  Random random_;
  EyeView view_;
  Point camera_deg_;  // Eye rotation from the camera axis when fixating the screen centre.
  double camera_distance_mm_;
  FaceAppearance face_;
  Eyeball eyeball_;
  std::map<std::pair<int, int>, FaceLayers> face_cache_;  // Keyed by quantised openness and lid drop.
  cv::Mat_<schar> noise_;                                 // Larger than a frame; each frame uses a random crop.
};

}  // namespace gazewright::tracker
