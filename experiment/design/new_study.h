#pragma once

#include <cstdint>

#include "core/base/progress.h"
#include "core/study/settings.h"
#include "core/study/study_layout.h"
#include "experiment/stimuli/breakfast/scene_factors.h"

namespace gazewright::experiment {

struct NewStudyOptions {
  static constexpr int kMaxPairCount = 1000;

  int pair_count = 20;
  std::uint64_t seed = 1;
  ScreenGeometry screen;
  ProtocolSettings protocol;
  BreakfastFactors factors;
};

// Throws Error unless `pair_count` is from 1 to kMaxPairCount.
void validatePairCount(int pair_count);

// Each function requires `directory` to be absent or empty, and leaves it unchanged on failure or cancellation.
void createBreakfastStudy(const Path& directory, const NewStudyOptions& options, const Progress& progress = {});
// Copies `images` into the study and creates one trial per image.
void createFreeViewingStudy(const Path& directory, const ScreenGeometry& screen, std::span<const Path> images,
                            const Progress& progress = {}, Language language = Language::English);
// Creates a study of `options.pair_count` breakfast pairs, which may be 0, and calls `populate` on it while it is still
// in a staging directory.
void createStudy(const Path& directory, const NewStudyOptions& options, const Progress& progress,
                 const std::function<void(const StudyLayout&)>& populate = {});

}  // namespace gazewright::experiment
