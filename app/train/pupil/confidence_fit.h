#pragma once

#include <span>
#include <vector>

#include "app/train/pupil/eye_example.h"
#include "tracker/pupil/confidence.h"

namespace gazewright::train {

struct LabelledDetection {
  tracker::PupilEvidence evidence;
  bool is_correct = false;  // The pupil is visible and was located within 20% of its diameter.
};

// Runs the detector on each of `examples` independently. Omits ambiguous examples, and detections whose confidence was
// too low for an edge measurement.
[[nodiscard]] std::vector<LabelledDetection> labelDetections(std::span<const EyeExample> examples);

// Logistic regression.
[[nodiscard]] tracker::ConfidenceModel fitConfidence(std::span<const LabelledDetection> detections);

}  // namespace gazewright::train
