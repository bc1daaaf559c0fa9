#pragma once

#include <string>
#include <vector>

#include "core/study/stimulus.h"

namespace gazewright::inline core {

// Returns the path of the JSON sidecar of `image_path`.
[[nodiscard]] Path getAoiFilePath(const Path& image_path);

// `image_path` must exist; its sidecar is optional. Throws Error if `validateAois` rejects the AOIs.
[[nodiscard]] Stimulus readStimulus(const Path& image_path);
// Like readStimulus, for an image that is already in a study: an unreadable image sets `is_missing`, an AOI with a
// reserved name is renamed, and one with an invalid region is skipped. Each appends to `warnings`.
[[nodiscard]] Stimulus readStudyStimulus(const Path& image_path, std::vector<std::string>& warnings);
// Throws Error, without writing, if `validateAois` rejects the AOIs.
void writeAoiFile(const Stimulus& stimulus);

// Copies the image of `stimulus` to `image_path`, and returns `stimulus` with that path, as input for writeAoiFile.
Stimulus copyStimulusImage(Stimulus stimulus, const Path& image_path);

// Returns whether the positions that refer to an image with an EXIF orientation are in its pixels as stored: it is in a
// study or BIDS export of format version 1, its sidecar says so, or its sidecar has the stored size.
[[nodiscard]] bool usesStoredOrientation(const Path& image_path, Size stored_size_px, Size oriented_size_px);
// Records in the sidecar that the EXIF orientation of the image is ignored.
void pinStoredOrientation(const Path& image_path);

}  // namespace gazewright::inline core
