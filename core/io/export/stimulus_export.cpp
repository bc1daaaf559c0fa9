#include "core/io/export/stimulus_export.h"

#include <utility>

#include "core/storage/image_metadata.h"

namespace gazewright::inline core {

Stimulus exportStimulusImage(Stimulus stimulus, const Path& image_path) {
  copyImageWithoutMetadata(std::exchange(stimulus.path, image_path), image_path);
  // Weights list their training images by file hash.
  stimulus.previous_hashes.insert(std::exchange(stimulus.hash, computeFileHash(image_path)));
  stimulus.previous_hashes.erase(stimulus.hash);
  stimulus.ignores_exif_orientation = false;
  return stimulus;
}

}  // namespace gazewright::inline core
