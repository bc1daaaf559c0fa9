#include <filesystem>
#include <format>
#include <map>
#include <utility>

#include "core/storage/images.h"
#include "core/storage/merge_context.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/stimulus_upgrade.h"

namespace gazewright::inline core {
namespace {

// Fills in the values that the study's stimulus lacks, and overwrites none.
void mergeExistingStimulus(MergeContext& context, Stimulus stimulus, const Stimulus& incoming) {
  const std::string name = stimulus.getName();
  const bool is_same_file =
      stimulus.hash == incoming.hash && stimulus.ignores_exif_orientation == incoming.ignores_exif_orientation;
  if (stimulus.is_missing || (!is_same_file && computePixelHash(stimulus.path) != computePixelHash(incoming.path))) {
    context.conflicts.push_back(std::format("{}: the two studies have different images with this name", name));
    return;
  }
  if (stimulus.px_per_degree && incoming.px_per_degree && stimulus.px_per_degree != incoming.px_per_degree) {
    context.conflicts.push_back(std::format("{}: px_per_degree is {}, but {} in the other study", name,
                                            formatValue(*stimulus.px_per_degree),
                                            formatValue(*incoming.px_per_degree)));
    return;
  }
  bool is_changed = false;
  const auto fill_value = [&](auto& value, const auto& other_value, std::string_view description) {
    if (other_value == decltype(auto(value))() || value == other_value) return;
    if (value == decltype(auto(value))()) {
      value = other_value;
      is_changed = true;
    } else {
      context.summary.warnings.push_back(std::format("{}: the other study's {} from this study's, which are retained",
                                                     getAoiFilePath(stimulus.path).string(), description));
    }
  };
  fill_value(stimulus.px_per_degree, incoming.px_per_degree, "scales differ");
  fill_value(stimulus.image_class, incoming.image_class, "image classes differ");
  fill_value(stimulus.aois, incoming.aois, "AOIs differ");
  if (!is_changed) return;
  stimulus.path = context.staged.getStimuliDirectory() / name;
  writeAoiFile(stimulus);
}

}  // namespace

void mergeStimuli(MergeContext& context, const std::set<std::string>& names, const Progress& progress) {
  const Path directory = context.study.getStimuliDirectory();
  std::map<Path, Path> image_by_aoi_file;
  std::error_code ignored_error;
  for (const Path& file : std::filesystem::directory_iterator(directory, ignored_error)) {
    if (file != getAoiFilePath(file)) image_by_aoi_file[getAoiFilePath(file)] = file.filename();
  }
  for (std::size_t merged_count = 0; const std::string& name : names) {
    progress.reportFraction(static_cast<double>(merged_count++) / static_cast<double>(names.size()));
    const Path path = directory / name;
    const bool is_present = std::filesystem::exists(path);
    std::vector<std::string> warnings;
    Stimulus incoming = readStudyStimulus(context.other.getStimuliDirectory() / name, warnings);
    if (incoming.is_missing) {
      if (!is_present) context.summary.warnings.append_range(warnings);
    } else if (is_present) {
      mergeExistingStimulus(context, readStudyStimulus(path, warnings), incoming);
    } else if (const auto existing = image_by_aoi_file.find(getAoiFilePath(path));
               existing != image_by_aoi_file.end()) {
      context.conflicts.push_back(
          std::format("{}: the file name differs from {} only in the extension", name, existing->second.string()));
    } else {
      incoming = copyStimulusImage(std::move(incoming), context.staged.getStimuliDirectory() / name);
      // An AOI file without its image belongs to a stimulus that is missing from this study.
      if (!std::filesystem::exists(getAoiFilePath(path))) writeAoiFile(incoming);
      ++context.summary.stimulus_count;
    }
  }
}

void mergePixelHashes(const MergeContext& context, const std::set<std::string>& names) {
  if (names.empty()) return;
  std::map<std::string, std::string> pixel_hashes = readRecordedPixelHashes(context.study);
  const std::size_t original_count = pixel_hashes.size();
  pixel_hashes.merge(readRecordedPixelHashes(context.other));
  for (const std::string& name : names) {
    std::vector<std::string> reported_warnings;
    const Stimulus stimulus = readStudyStimulus(context.other.getStimuliDirectory() / name, reported_warnings);
    if (!stimulus.is_missing && !pixel_hashes.contains(stimulus.hash))
      pixel_hashes[stimulus.hash] = computePixelHash(stimulus.path);
  }
  if (pixel_hashes.size() > original_count) writeRecordedPixelHashes(context.staged, pixel_hashes);
}

}  // namespace gazewright::inline core
