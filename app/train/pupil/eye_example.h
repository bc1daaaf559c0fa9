#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/base/random.h"
#include "tracker/pupil/ellipse_matrix.h"
#include "tracker/video/grey_image.h"

namespace gazewright::train {

inline constexpr int kExampleSidePx = 160;

// One training image with its labels.
struct EyeExample {
  enum Visibility { Visible, Ambiguous, Hidden };
  enum LabelType { Exact, Labelled, VisiblePart };  // How `pupil` was obtained.

  tracker::GreyImage image;
  Visibility visibility = Hidden;               // Ambiguous examples are excluded from the presence loss.
  std::optional<tracker::EllipseMatrix> pupil;  // Set for every synthetic eye, even if occluded by a lid.
  LabelType label_type = Exact;
  double scale_px = 20;                                // Approximate pupil diameter at this image scale.
  std::vector<tracker::EllipseMatrix> hard_negatives;  // False detections of the finder.
};

// Renders a synthetic eye with a random subject, camera, lighting and lid state.
[[nodiscard]] EyeExample makeSyntheticExample(Random& random);

// Renders background clutter without an eye.
[[nodiscard]] EyeExample makeBackgroundExample(Random& random);

// Reads the images listed in `directory`/labels.csv, except those of `held_out_subjects`.
[[nodiscard]] std::vector<EyeExample> readRealExamples(const Path& directory,
                                                       std::span<const std::string> held_out_subjects);
// Returns `real_example` randomly rotated, scaled and degraded.
[[nodiscard]] EyeExample augmentRealExample(const EyeExample& real_example, Random& random);

inline constexpr std::size_t kShardCount = 16;

// Calls visit(worker, index) for each index below `count`. Each of kShardCount parallel tasks takes every
// kShardCount-th index, with its own `worker` from make_worker().
void forEachInShards(std::size_t count, const auto& make_worker, const auto& visit) {
  parallelFor(kShardCount, [&](std::size_t shard_index) {
    auto worker = make_worker();
    for (std::size_t index = shard_index; index < count; index += kShardCount) visit(worker, index);
  });
}

}  // namespace gazewright::train
