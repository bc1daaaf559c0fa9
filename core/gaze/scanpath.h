#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/gaze/gaze_sample.h"

namespace gazewright::inline core {

struct Fixation {
  Point position_px;               // In image coordinates.
  std::optional<double> onset_ms;  // Relative to image onset; negative if the fixation began earlier.
  std::optional<double> duration_ms;
  std::optional<double> pupil_px;
  bool after_loss = false;    // A loss longer than a blink occurred since the previous fixation.
  bool is_truncated = false;  // Still in progress at image offset, so `duration_ms` is censored.

  [[nodiscard]] bool startsBeforeOnset() const { return onset_ms.value_or(0) < 0; }
  friend bool operator==(const Fixation&, const Fixation&) = default;
};

// Returns `fixation` with its onset relative to the start of `interval`, and truncated at its end. `fixation.onset_ms`
// must be set, on the clock of `interval`.
[[nodiscard]] Fixation clipFixation(Fixation fixation, Interval interval);

// Identifies a scanpath among those of one image.
struct Viewer {
  std::string name;                // The subject id or model name.
  int repetition = 1;              // 2 for a subject's second viewing of the image.
  bool shares_model_name = false;  // A subject whose id is also the name of a model in the analysis.

  // Returns the text for tables and figures, such as "s1", "s1#2" or "subject:centre".
  [[nodiscard]] std::string formatLabel() const;
  friend bool operator==(const Viewer&, const Viewer&) = default;
  // Orders by label.
  [[nodiscard]] std::strong_ordering operator<=>(const Viewer& other) const;
};

enum class ViewerKind { Human, Simulated, Model };

// One viewing of one image, by a subject or a model.
struct Scanpath {
  Viewer viewer;
  ViewerKind kind = ViewerKind::Human;
  std::optional<double> px_per_degree;
  std::vector<Fixation> fixations;

  // Returns an empty string for a model.
  [[nodiscard]] const std::string& getSubject() const;
  [[nodiscard]] std::span<const Fixation> getFirstFixations(std::size_t count) const {
    return std::span(fixations).first(std::min(count, fixations.size()));
  }
};

// Returns the displacement from `start_px` to `target`, or nullopt if a loss precedes `target` or either end is outside
// an image of size `image_px`.
[[nodiscard]] inline std::optional<Point> findSaccade(Point start_px, const Fixation& target, Size image_px) {
  if (target.after_loss || !image_px.contains(start_px) || !image_px.contains(target.position_px)) return std::nullopt;
  return target.position_px - start_px;
}

// Returns the amplitude of each saccade that findSaccade accepts, or none if `path.px_per_degree` is unknown.
[[nodiscard]] std::vector<double> computeSaccadeAmplitudesDeg(const Scanpath& path, Size image_px);

}  // namespace gazewright::inline core
