#include "core/storage/stimulus_upgrade.h"

#include <optional>
#include <vector>

#include "core/base/json.h"
#include "core/base/progress.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"

namespace gazewright::inline core {

void upgradeStimuli(const StudyLayout& study) {
  if (!std::filesystem::is_directory(study.getStimuliDirectory())) return;
  const std::vector<Path> files(std::filesystem::directory_iterator(study.getStimuliDirectory()), {});
  struct ImageRecord {
    std::string file_hash;
    std::string pixel_hash;
    bool ignores_exif_orientation = false;
  };
  const auto inspect_file = [&](std::size_t index) -> std::optional<ImageRecord> {
    try {
      const std::string pixel_hash = computePixelHash(files[index]);
      return ImageRecord{computeFileHash(files[index]), pixel_hash, ignoresExifOrientation(files[index])};
    } catch (const Error&) {
      return std::nullopt;  // Not an image. Loading the study reports it if it is in use.
    }
  };
  const auto images = parallelMap(files.size(), inspect_file);
  std::map<std::string, std::string> pixel_hashes = readRecordedPixelHashes(study);
  for (const auto& [file, image] : std::views::zip(files, images)) {
    if (!image) continue;
    pixel_hashes[image->file_hash] = image->pixel_hash;
    if (image->ignores_exif_orientation) pinStoredOrientation(file);
  }
  writeRecordedPixelHashes(study, pixel_hashes);
}

void writeRecordedPixelHashes(const StudyLayout& study, const std::map<std::string, std::string>& pixel_hashes) {
  if (!pixel_hashes.empty()) writeAtomically(study.getPixelHashesPath(), Json(pixel_hashes).dump(1) + '\n');
}

std::map<std::string, std::string> readRecordedPixelHashes(const StudyLayout& study) {
  if (!std::filesystem::exists(study.getPixelHashesPath())) return {};
  // Without an entry, a changed file counts as a changed image, so a corrupt file is no reason to reject the study.
  const Json root = Json::parse(readBytes(study.getPixelHashesPath()), nullptr, false);
  std::map<std::string, std::string> pixel_hashes;
  for (const auto& [file_hash, pixel_hash] : root.items()) {
    if (pixel_hash.is_string()) pixel_hashes[file_hash] = pixel_hash;
  }
  return pixel_hashes;
}

}  // namespace gazewright::inline core
