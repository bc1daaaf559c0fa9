#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/io/readers/formats.h"

namespace gazewright::inline core {

// `Automatic` detects fixations if the recording has samples at a sufficient rate, and otherwise uses the vendor's
// fixations.
enum class FixationSource { Automatic, Detected, Vendor };
inline constexpr EnumNames<FixationSource, 3> kFixationSources{{"available", "ours", "vendor"}};

// Image placement for files that do not specify it. `Centre` and `TopLeft` keep the native size, `Fit` scales to the
// screen preserving the aspect ratio, and `Fill` stretches the image over the screen.
enum class ImagePlacementMode { Unknown, Centre, Fit, Fill, TopLeft };
inline constexpr EnumNames<ImagePlacementMode, 5> kImagePlacementModes{
    {"unknown", "centre", "fit", "fill", "top-left"}};

struct ImportOptions {
  std::optional<double> px_per_degree;  // For dataset images with no scale in the dataset or study.
  // The remaining members apply to recordings.
  ReadOptions read_options;
  PartialScreenGeometry screen;  // Overrides the values in the files.
  std::string subject;           // Overrides the subject id from the file's contents or name.
  Eye eye = Eye::Mean;           // The session's default for analysis. All eyes are stored.
  FixationSource fixation_source = FixationSource::Automatic;
  Path image_directory;  // An additional image search directory.
  ImagePlacementMode placement_mode = ImagePlacementMode::Unknown;
  bool allow_missing_images = false;  // Substitutes a blank screen for missing images.
};

struct ImportSummary {
  std::size_t image_count = 0;
  std::size_t subject_count = 0;
  std::size_t new_scanpath_count = 0;
  std::size_t existing_scanpath_count = 0;  // Already in the study.
  std::size_t unscaled_image_count = 0;     // Measures in degrees are unavailable for these.
  std::size_t corrected_session_count = 0;  // Already in the study, with another geometry.
  std::vector<std::string> warnings;
  std::vector<std::string> column_reports;  // The mapping and the unused columns, once for files that share them.

  [[nodiscard]] std::string formatMessage() const;
};

// Imports `paths` (recordings, directories of recordings, BIDS datasets and dataset directories) into the study at
// `study_directory`, creating it if necessary. Skips the data of withdrawn subjects and data already in the study,
// except that it corrects the geometry of a recording to that of `options`. An error leaves the study unchanged.
ImportSummary importIntoStudy(const Path& study_directory, std::span<const Path> paths, const ImportOptions& options,
                              const Progress& progress = {});

}  // namespace gazewright::inline core
