#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/region.h"

namespace gazewright::inline core {

// An area of interest: one object in an image. `name` is unique within the image; `object_class`, `colour` and `shape`
// may be empty.
struct Aoi {
  std::string name;
  std::string object_class;
  std::string colour;
  std::string shape;
  Region region;
  std::string extra_json;  // The unknown keys of its entry in the AOI file as a JSON object, or empty.

  friend bool operator==(const Aoi&, const Aoi&) = default;
};

// Returns the index of the smallest AOI that contains `point_px`, or else of the nearest AOI within `margin_px`.
// Returns nullopt for the background.
[[nodiscard]] std::optional<std::size_t> findAoiIndex(std::span<const Aoi> aois, Point point_px, double margin_px);

// Returns whether `name` is "background" in any letter case, which is reserved for the area outside the AOIs.
[[nodiscard]] bool isReservedAoiName(std::string_view name);

// Throws an Error that names the AOI and the key unless its region is finite and has no negative size.
void validateAoiRegion(const Aoi& aoi);
// The validation for every source of AOIs. Like validateAoiRegion, and also rejects an empty or reserved name.
void validateAoi(const Aoi& aoi);
// Applies `validateAoi` to each of `aois`, and throws Error if two have the same name.
void validateAois(std::span<const Aoi> aois);

// Renames each of `aois` that has an empty or reserved name, for sources that the user cannot edit. Returns a warning
// for each.
[[nodiscard]] std::vector<std::string> renameReservedAois(std::vector<Aoi>& aois);

// Replaces the element of `aois` named `name` with `aoi`, or appends `aoi` if there is none. If `aoi` is nullopt,
// removes that element.
void upsertOrRemoveAoi(std::vector<Aoi>& aois, const std::string& name, std::optional<Aoi> aoi);

}  // namespace gazewright::inline core
