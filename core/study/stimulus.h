#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/study/aoi.h"

namespace gazewright::inline core {

// An image, with the metadata and AOIs from its JSON sidecar file.
struct Stimulus {
  Path path;
  Size size_px;
  std::string hash;                     // Of the file.
  std::optional<double> px_per_degree;  // Set only for imported images; others derive it from the screen geometry.
  std::string image_class;
  std::vector<Aoi> aois;
  // The file is absent or unreadable, so it must not be decoded, and its viewings are excluded. `hash` is empty, and
  // `size_px` is the recorded size, if any.
  bool is_missing = false;
  bool ignores_exif_orientation = false;  // It was added under format version 1, which used the pixels as stored.
  std::set<std::string> previous_hashes;  // Of earlier files with the same pixels.
  std::string extra_json;                 // The sidecar's unknown keys as a JSON object, or empty.

  [[nodiscard]] std::string getName() const { return path.filename().string(); }
  // Returns whether `file_hashes` contains this file, or an earlier file with the same pixels.
  [[nodiscard]] bool isListedIn(const std::set<std::string>& file_hashes) const {
    return file_hashes.contains(hash) ||
           std::ranges::any_of(previous_hashes, [&](const std::string& other) { return file_hashes.contains(other); });
  }
};

}  // namespace gazewright::inline core
