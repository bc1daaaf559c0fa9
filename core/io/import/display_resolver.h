#pragma once

#include <QImage>
#include <set>

#include "core/io/import/image_locator.h"
#include "core/io/import/import.h"
#include "core/io/import/subject_id_filter.h"

namespace gazewright::inline core {

// A display with resolved image files and placements. Each composition becomes one stimulus.
struct ScreenComposition {
  struct Layer {
    Path file;
    Placement placement;
    std::string stem;  // That of `file`, without the subject id.
  };

  std::string stem;  // The stem of the stimulus file name.
  Size screen_px;
  std::uint32_t background_rgb = 0;
  std::vector<Layer> layers;  // In back-to-front order.
  std::vector<Aoi> aois;      // In screen pixels.
  std::string source_directory_hash;
  bool has_missing_image = false;

  // Returns whether there is exactly one layer and it contains all AOIs, so that its image can be the stimulus.
  // Otherwise the stimulus is a rendering of the whole screen.
  [[nodiscard]] bool isSingleImage() const;
  [[nodiscard]] Placement getPlacement() const;
  // Returns `aois` in stimulus pixels.
  [[nodiscard]] std::vector<Aoi> computeStimulusAois() const;
  [[nodiscard]] QImage renderScreen() const;
};

// Resolves the image files and placements of one recording file's displays, and collects the names that fail.
class DisplayResolver {
 public:
  DisplayResolver(const RecordingFile& file, const ImportOptions& options, const Path& study_stimuli_directory);

  // Makes resolveDisplay remove `subject_ids` from the names of the images and AOIs of `recording`.
  void selectRecording(const Recording& recording, std::span<const SubjectIdFilter::Id> subject_ids);
  // `trial_label` names the stimulus of a display without images.
  [[nodiscard]] ScreenComposition resolveDisplay(const RecordedTrial& trial, const std::string& trial_label,
                                                 const RecordedDisplay& display, Size screen_px);

  [[nodiscard]] const std::set<std::string>& getMissingImages() const { return missing_images_; }
  [[nodiscard]] const std::set<std::string>& getImagesWithoutPlacement() const { return images_without_placement_; }

 private:
  [[nodiscard]] std::string filterStem(const std::string& stem) const;
  [[nodiscard]] std::vector<Aoi> filterAoiNames(std::vector<Aoi> aois) const;
  [[nodiscard]] Placement computePlacement(const DisplayedImage& image, Size image_px, Size screen_px);

  ImageLocator locator_;
  SubjectIdFilter stem_filter_;
  SubjectIdFilter directory_filter_;
  SubjectIdFilter aoi_filter_;
  ImagePlacementMode default_placement_mode_;
  std::map<Path, Size> size_cache_;
  std::set<std::string> missing_images_;
  std::set<std::string> images_without_placement_;
};

}  // namespace gazewright::inline core
