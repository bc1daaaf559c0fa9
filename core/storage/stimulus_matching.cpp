#include "core/storage/stimulus_matching.h"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/base/progress.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_upgrade.h"

namespace gazewright::inline core {
namespace {

// The stored hashes of one image of a presentation.
struct RecordedHashes {
  const std::string* image;
  std::string* image_hash;
  std::string* pixel_hash;
};

std::vector<RecordedHashes> findHashMismatches(Study& study) {
  std::vector<RecordedHashes> mismatches;
  for (Session& session : study.sessions) {
    for (Presentation& presentation :
         session.record.trials | std::views::transform(&TrialRecord::presentations) | std::views::join) {
      const auto compare_hash = [&](auto& version) {
        Stimulus& stimulus = study.stimuli.at(version.image);
        if (stimulus.is_missing && stimulus.size_px == Size()) stimulus.size_px = presentation.placement.image_px;
        if (!stimulus.is_missing && version.image_hash != stimulus.hash)
          mismatches.push_back({&version.image, &version.image_hash, &version.pixel_hash});
      };
      if (!presentation.image.empty()) compare_hash(presentation);
      for (ImageVersion& version : presentation.other_images) compare_hash(version);
    }
  }
  return mismatches;
}

void adoptResavedImages(Study& study) {
  const std::vector<RecordedHashes> mismatches = findHashMismatches(study);
  if (mismatches.empty()) return;

  const auto recorded_hashes = readRecordedPixelHashes(study.layout);
  std::map<std::string, std::string> pixel_hashes_by_image;
  for (const auto& [image, image_hash, pixel_hash] : mismatches) {
    if (pixel_hash->empty() && recorded_hashes.contains(*image_hash)) *pixel_hash = recorded_hashes.at(*image_hash);
    if (!pixel_hash->empty()) pixel_hashes_by_image.try_emplace(*image);
  }
  parallelForEach(pixel_hashes_by_image, [&](auto& entry) {
    try {
      entry.second = computePixelHash(study.stimuli.at(entry.first).path);
    } catch (const Error&) {
      entry.second.clear();  // An image that cannot be decoded has changed.
    }
  });
  for (const auto& [image, image_hash, pixel_hash] : mismatches) {
    if (pixel_hash->empty() || *pixel_hash != pixel_hashes_by_image.at(*image)) continue;
    Stimulus& stimulus = study.stimuli.at(*image);
    stimulus.previous_hashes.insert(std::exchange(*image_hash, stimulus.hash));
  }
}

// The AOIs of a replaced image do not describe the image that the subject saw.
std::optional<Exclusion::Cause> findImageFault(const Presentation& presentation, const Stimulus& stimulus) {
  if (stimulus.is_missing) return Exclusion::Cause::ImageMissing;
  // One file has two sizes if its EXIF orientation was ignored when it was shown.
  const Size shown_size_px = presentation.placement.image_px;
  const bool is_transposed =
      shown_size_px != stimulus.size_px && shown_size_px == Size{stimulus.size_px.height, stimulus.size_px.width};
  if (presentation.image_hash != stimulus.hash || is_transposed) return Exclusion::Cause::ImageChanged;
  return std::nullopt;
}

}  // namespace

void matchPresentationsToStimuli(Study& study) {
  adoptResavedImages(study);
  std::set<std::string> changed_images;
  for (Session& session : study.sessions) {
    const auto find_fault = [&](const Viewing& viewing) {
      const Presentation& presentation = session.getPresentation(viewing);
      return presentation.image.empty() ? std::nullopt
                                        : findImageFault(presentation, study.stimuli.at(presentation.image));
    };
    const auto has_fault = [&](const Viewing& viewing) { return find_fault(viewing).has_value(); };
    if (std::ranges::none_of(session.parsed_viewings, has_fault)) continue;
    std::vector<Viewing> viewings(std::from_range, session.parsed_viewings);
    for (Viewing& viewing : viewings) {
      const auto cause = find_fault(viewing);
      if (cause) viewing.exclusion = Exclusion{*cause};
      if (cause == Exclusion::Cause::ImageChanged) changed_images.insert(session.getPresentation(viewing).image);
    }
    session.parsed_viewings = std::move(viewings);
  }
  for (const std::string& image : changed_images) {
    study.warnings.push_back(std::format("{}: the image has changed since it was shown, so its viewings are excluded",
                                         (study.layout.getStimuliDirectory() / image).string()));
  }
}

}  // namespace gazewright::inline core
