#pragma once

#include <map>
#include <string>

#include "core/study/study_layout.h"

namespace gazewright::inline core {

// Records what format version 1 left implicit about the images of `study`: their pixel hashes, and that their EXIF
// orientation is ignored. Version 1 ignores all that this writes, and a repeated call is harmless. It skips a corrupt
// image.
void upgradeStimuli(const StudyLayout& study);

// Returns the pixel hashes that `upgradeStimuli` recorded, keyed by file hash.
[[nodiscard]] std::map<std::string, std::string> readRecordedPixelHashes(const StudyLayout& study);
// Writes nothing if `pixel_hashes` is empty.
void writeRecordedPixelHashes(const StudyLayout& study, const std::map<std::string, std::string>& pixel_hashes);

}  // namespace gazewright::inline core
