#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/study/aoi.h"

// The JSON sidecar of an image.
namespace gazewright::inline core {

struct AoiFile {
  std::optional<Size> size_px;
  std::optional<double> px_per_degree;
  std::string image_class;
  bool ignores_exif_orientation = false;
  std::vector<Aoi> aois;
  std::string extra_json;  // The unknown keys as a JSON object, or empty.
};

// Accepts keys in any letter case, and "color" and "center". Throws an Error that names the AOI and the key if a value
// is missing or of the wrong type. Does not call `validateAois`.
[[nodiscard]] AoiFile parseAoiFile(std::string_view json);
[[nodiscard]] std::string formatAoiFile(const AoiFile& file);

}  // namespace gazewright::inline core
