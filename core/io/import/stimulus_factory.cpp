#include "core/io/import/stimulus_factory.h"

#include <format>
#include <utility>

#include "core/base/text.h"
#include "core/storage/images.h"

namespace gazewright::inline core {

StimulusFactory::StimulusFactory(ImportTransaction& transaction, Path temporary_directory)
    : transaction_(&transaction), temporary_directory_(std::move(temporary_directory)) {}

void StimulusFactory::assignStimulus(Presentation& presentation, const ScreenComposition& composition) {
  Stimulus incoming = getOrRenderFile(composition);
  incoming.aois = composition.computeStimulusAois();
  for (const std::string& warning : renameReservedAois(incoming.aois)) transaction_->addWarning(warning);
  setSourceDirectoryHash(incoming, composition.source_directory_hash);
  const std::string stem = composition.isSingleImage()  ? composition.layers.front().stem
                           : composition.layers.empty() ? composition.stem + "-blank"
                                                        : composition.stem + "-screen";
  const std::string extension = incoming.path.extension().string();
  const std::string unused_stem = findUnusedName(stem, "-", [&](const std::string& candidate) {
    const Stimulus* existing = transaction_->findStimulus(candidate + extension);
    if (!existing) return !transaction_->hasAoiFileConflict(candidate + extension);
    if (composition.has_missing_image &&
        !areSourceDirectoriesCompatible(getSourceDirectoryHash(*existing), composition.source_directory_hash))
      return false;
    return (existing->aois == incoming.aois || existing->aois.empty() || incoming.aois.empty()) &&
           hasSamePixels(*existing, incoming);
  });
  if (unused_stem != stem) {
    transaction_->addWarning(
        "added numeric suffixes to images with the same name but different directories, pixels or areas of interest");
  }
  presentation.image = unused_stem + extension;
  presentation.image_hash = transaction_->mergeStimulus(incoming, presentation.image).hash;
  presentation.pixel_hash.clear();  // ImportTransaction computes it.
  presentation.placement = composition.getPlacement();
}

Stimulus StimulusFactory::getOrRenderFile(const ScreenComposition& composition) {
  const bool is_single_image = composition.isSingleImage();
  std::string cache_key =
      std::format("{} {} {}", composition.screen_px.width, composition.screen_px.height, composition.background_rgb);
  for (const ScreenComposition::Layer& layer : composition.layers) {
    const Placement& placement = layer.placement;
    cache_key += std::format("|{} {} {} {} {}", placement.left_px, placement.top_px, placement.displayed_px.width,
                             placement.displayed_px.height, layer.file.string());
  }
  if (is_single_image) cache_key = composition.layers.front().file;
  if (const auto cached = file_cache_.find(cache_key); cached != file_cache_.end()) return cached->second;
  const Path file = is_single_image ? composition.layers.front().file
                                    : temporary_directory_ / std::format("{}.png", file_cache_.size());
  if (!is_single_image) writeImage(file, composition.renderScreen());
  return file_cache_[cache_key] = {.path = file,
                                   .size_px = readImageSize(file),
                                   .hash = computeFileHash(file),
                                   .ignores_exif_orientation = ignoresExifOrientation(file)};
}

}  // namespace gazewright::inline core
