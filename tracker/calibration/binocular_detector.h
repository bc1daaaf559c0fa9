#pragma once

#include <array>
#include <optional>

#include "core/gaze/eye_features.h"
#include "tracker/pupil/eye_detector.h"

namespace gazewright::tracker {

class Calibration;

// Tracks one eye, or both if the frames show two. Each eye of a pair has its own EyeDetector, and keeps its member of
// FrameFeatures: a pupil whose identity is uncertain is reported as lost.
class BinocularDetector {
 public:
  [[nodiscard]] FrameFeatures detectFeatures(const GreyImage& frame);

  // Stays with the eyes of `calibration`, and stops searching for another.
  void lockEyes(const Calibration& calibration);
  void unlockEyes() { is_locked_ = false; }

 private:
  using EyePair = std::array<EyeFeatures, 2>;

  [[nodiscard]] FrameFeatures trackSingleEye(const GreyImage& frame);
  [[nodiscard]] FrameFeatures trackPair(const GreyImage& frame);
  // Returns whether `eyes` has two pupils with about the known baseline, after swapping them if necessary.
  [[nodiscard]] bool orderPair(EyePair& eyes);
  void removeUnidentifiedEyes(EyePair& eyes) const;
  void resetDetectors();

  std::array<EyeDetector, 2> detectors_;
  bool is_locked_ = false;
  // The latest pupils of a pair; a lost one moves with the other. nullopt while a single eye is tracked.
  std::optional<std::array<Ellipse, 2>> pair_;
  Point baseline_px_;  // From the first pupil to the second, when both were last visible.
  int frames_until_search_ = 0;
  int confirmation_count_ = 0;  // Consecutive frames with a plausible second eye.
  int lost_frame_count_ = 0;    // Consecutive frames without either eye of the pair.
};

}  // namespace gazewright::tracker
