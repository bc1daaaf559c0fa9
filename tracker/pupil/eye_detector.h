#pragma once

#include <optional>

#include "core/gaze/eye_features.h"
#include "tracker/pupil/confidence.h"
#include "tracker/pupil/edge_fit.h"
#include "tracker/pupil/pupil_finder.h"

namespace gazewright::tracker {

// Detects the pupil and the glints in the frames of one camera, and tracks them across frames. Detectors share no
// mutable state, so each thread can use its own.
class EyeDetector {
 public:
  struct PupilDetection {
    EllipseMatrix pupil;
    double confidence = 0;
    PupilEvidence evidence;
    bool is_edge_measured = false;     // False if even full edge support would not reach kTrackingThreshold.
    int edge_tracked_frame_count = 0;  // Consecutive frames tracked by the edge alone.
  };

  EyeDetector();

  // Accepts any `frame`. The result has no pupil if none is detected.
  [[nodiscard]] EyeFeatures detectFeatures(const GreyImage& frame);
  // Clears the tracking state. Call it between unrelated images.
  void reset();
  // Prefers the eye that had `pupil` to any other in the frame, and follows its position, until `reset`.
  void lockEye(const Ellipse& pupil) { locked_pupil_ = pupil; }
  // Never returns a pupil of the eye that has `pupil`, until the next call. Another detector can then track that eye.
  void excludeEye(std::optional<Ellipse> pupil) { excluded_pupil_ = pupil; }

  // Returns the most probable pupil in the whole `frame`, however low its confidence. Does not change the tracking
  // state. With `only_locked_eye`, ignores the pupils of other eyes.
  [[nodiscard]] PupilDetection searchFrame(const GreyImage& frame, bool only_locked_eye = false);

 private:
  struct PupilEstimate {
    EllipseMatrix pupil;
    double logit = -INFINITY;  // Log-odds that a pupil is present.
    double error_px = 0;       // Expected error of the centre.
  };

  std::optional<PupilDetection> trackEdge(const GreyImage& frame);
  PupilDetection redetectPupil(const GreyImage& frame);
  PupilDetection searchAtScale(const GreyImage& frame, int downsampling, double min_diameter_px, double max_diameter_px,
                               bool only_locked_eye);
  PupilDetection evaluateCandidate(const GreyImage& frame, const EllipseMatrix& initial_ellipse, double finder_logit);
  PupilEstimate refineUntilCentred(const GreyImage& frame, EllipseMatrix initial_ellipse);
  PupilEstimate refineEstimate(const GreyImage& frame, const EllipseMatrix& initial_ellipse);

  [[nodiscard]] bool isOtherEye(const EllipseMatrix& pupil) const;
  [[nodiscard]] bool isExcluded(const EllipseMatrix& pupil) const;
  [[nodiscard]] bool isJump(const EllipseMatrix& pupil) const;

  PupilFinder finder_;
  nn::FixedPointPass refiner_;
  EdgeFinder edge_finder_;
  PatchSampler sampler_;
  std::optional<PupilDetection> previous_detection_;   // From the previous frame, if it was accepted.
  std::optional<EllipseMatrix> last_confident_pupil_;  // The latest pupil that reached kHighConfidence.
  std::optional<Ellipse> locked_pupil_;                // The latest confident pupil of the locked eye.
  std::optional<Ellipse> excluded_pupil_;
  PupilShapePrior shape_prior_;
  int frames_since_confident_ = 0;
  int frames_since_search_ = 0;
};

}  // namespace gazewright::tracker
