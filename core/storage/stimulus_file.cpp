#include "core/storage/stimulus_file.h"

#include <algorithm>
#include <format>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "core/storage/aoi_codec.h"
#include "core/storage/images.h"
#include "core/storage/study_files.h"

namespace gazewright::inline core {
namespace {

AoiFile readAoiFile(const Path& image_path) {
  const Path path = getAoiFilePath(image_path);
  if (!std::filesystem::exists(path)) return {};
  const std::string text = readText(path);
  return prefixErrors(path, [&] { return parseAoiFile(text); });
}

Stimulus readImageProperties(const Path& image_path) {
  return {.path = image_path,
          .size_px = readImageSize(image_path),
          .hash = computeFileHash(image_path),
          .ignores_exif_orientation = ignoresExifOrientation(image_path)};
}

void addAoiFile(Stimulus& stimulus) {
  AoiFile file = readAoiFile(stimulus.path);
  if (stimulus.is_missing) stimulus.size_px = file.size_px.value_or(Size());
  if (file.size_px && *file.size_px != stimulus.size_px) {
    throw Error("{}: the AOIs are for an image of {} x {} pixels, but {} has {} x {}",
                getAoiFilePath(stimulus.path).string(), file.size_px->width, file.size_px->height, stimulus.getName(),
                stimulus.size_px.width, stimulus.size_px.height);
  }
  stimulus.px_per_degree = file.px_per_degree;
  stimulus.image_class = std::move(file.image_class);
  stimulus.aois = std::move(file.aois);
  stimulus.ignores_exif_orientation = stimulus.ignores_exif_orientation || file.ignores_exif_orientation;
  stimulus.extra_json = std::move(file.extra_json);
}

std::optional<std::string> findRegionError(const Aoi& aoi) {
  try {
    validateAoiRegion(aoi);
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

// Returns the AOIs of `stimulus`, and those in its file that readStudyStimulus skips, which the user can still repair.
std::vector<Aoi> appendSkippedAois(const Stimulus& stimulus) {
  std::vector<Aoi> aois = stimulus.aois;
  try {
    for (Aoi& stored : readAoiFile(stimulus.path).aois) {
      if (findRegionError(stored) && !std::ranges::contains(aois, stored.name, &Aoi::name))
        aois.push_back(std::move(stored));
    }
  } catch (const Error&) {
    return stimulus.aois;  // `stimulus` was not read from the corrupt file that it replaces.
  }
  return aois;
}

// Returns whether the image is in stimuli/ of a study, or of a study's BIDS export, of format version 1.
bool belongsToFormatVersion1(const Path& image_path) {
  const Path directory = std::filesystem::absolute(image_path).parent_path();
  const Path root = directory.parent_path();
  const auto is_version_1 = [](const StudyLayout& study) { return isStudy(study) && readFormatVersion(study) == 1; };
  return directory == StudyLayout{root}.getStimuliDirectory() &&
         (is_version_1({root}) || is_version_1({root / "sourcedata" / "gazewright"}));
}

}  // namespace

Path getAoiFilePath(const Path& image_path) { return Path(image_path).replace_extension(".json"); }

Stimulus readStimulus(const Path& image_path) {
  Stimulus stimulus = readImageProperties(image_path);
  addAoiFile(stimulus);
  prefixErrors(getAoiFilePath(image_path), [&] { validateAois(stimulus.aois); });
  return stimulus;
}

Stimulus readStudyStimulus(const Path& image_path, std::vector<std::string>& warnings) {
  Stimulus stimulus{.path = image_path, .is_missing = true};
  try {
    stimulus = readImageProperties(image_path);
  } catch (const Error& error) {
    warnings.push_back(std::format("{} (its viewings are excluded)", error.what()));
  }
  addAoiFile(stimulus);
  const std::string aoi_file = getAoiFilePath(image_path).string();
  for (const std::string& warning : renameReservedAois(stimulus.aois))
    warnings.push_back(std::format("{}: {}", aoi_file, warning));
  std::erase_if(stimulus.aois, [&](const Aoi& aoi) {
    const auto error = findRegionError(aoi);
    if (error) warnings.push_back(std::format("{}: {} (this AOI is skipped)", aoi_file, *error));
    return error.has_value();
  });
  prefixErrors(aoi_file, [&] { validateAois(stimulus.aois); });
  return stimulus;
}

void writeAoiFile(const Stimulus& stimulus) {
  const Path path = getAoiFilePath(stimulus.path);
  prefixErrors(path, [&] { validateAois(stimulus.aois); });
  writeAtomically(path, formatAoiFile({stimulus.size_px == Size() ? std::nullopt : std::optional(stimulus.size_px),
                                       stimulus.px_per_degree, stimulus.image_class, stimulus.ignores_exif_orientation,
                                       appendSkippedAois(stimulus), stimulus.extra_json}));
}

Stimulus copyStimulusImage(Stimulus stimulus, const Path& image_path) {
  stimulus.ignores_exif_orientation = ignoresExifOrientation(stimulus.path);
  writeAtomically(image_path, readBytes(std::exchange(stimulus.path, image_path)));
  return stimulus;
}

bool usesStoredOrientation(const Path& image_path, Size stored_size_px, Size oriented_size_px) {
  if (belongsToFormatVersion1(image_path)) return true;
  try {
    const AoiFile file = readAoiFile(image_path);
    return file.ignores_exif_orientation || (file.size_px == stored_size_px && stored_size_px != oriented_size_px);
  } catch (const Error&) {
    return false;  // The JSON file may be another program's. readStimulus reports it otherwise.
  }
}

void pinStoredOrientation(const Path& image_path) {
  AoiFile file = readAoiFile(image_path);
  if (!std::exchange(file.ignores_exif_orientation, true))
    writeAtomically(getAoiFilePath(image_path), formatAoiFile(file));
}

}  // namespace gazewright::inline core
