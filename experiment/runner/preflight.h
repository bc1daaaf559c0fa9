#pragma once

#include "core/base/progress.h"
#include "core/study/study.h"

namespace gazewright::experiment {

// Decodes every image of `trials` to detect errors before the run. Returns the grey level with the mean luminance of
// each trial's first image, or mid-grey if there are no images.
[[nodiscard]] int checkImages(const Study& study, std::span<const Trial> trials, const ProtocolSettings& protocol,
                              const Progress& progress);

// Returns a conservative estimate of the size on disk of `trials` recorded from `source`. Throws Error if that is a
// camera which is missing or has no suitable mode.
[[nodiscard]] std::uintmax_t estimateSessionBytes(const StudySettings& settings, const SessionSource& source,
                                                  std::span<const Trial> trials);
// Throws Error if the file system of `study` has less than `required_bytes` available.
void checkDiskSpace(const StudyLayout& study, std::uintmax_t required_bytes);

}  // namespace gazewright::experiment
