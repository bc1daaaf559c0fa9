#include "core/io/image_index.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace gazewright::inline core {

bool hasImageExtension(std::string_view name) {
  constexpr std::array<std::string_view, 10> kExtensions{".png", ".jpg",  ".jpeg", ".bmp", ".gif",
                                                         ".tif", ".tiff", ".webp", ".ppm", ".pgm"};
  const std::string lowercase_name = toLowerCase(name);
  return std::ranges::any_of(kExtensions,
                             [&](std::string_view extension) { return lowercase_name.ends_with(extension); });
}

ImageIndex::ImageIndex(Path directory) : directory_(std::move(directory)) {
  std::error_code ignored_error;
  for (const Path& path : std::filesystem::directory_iterator(directory_, ignored_error)) {
    const std::string name = path.filename().string();
    exact_names_.emplace(name, name);
    if (!hasImageExtension(name)) continue;
    normalized_names_.emplace(toLowerCase(name), name);
    normalized_names_.emplace(toLowerCase(path.stem().string()), name);
  }
}

const std::string* ImageIndex::findFileName(std::string_view name) const {
  if (const auto found = exact_names_.find(name); found != exact_names_.end()) return &found->second;
  const std::string lowercase_name = toLowerCase(name);
  return normalized_names_.count(lowercase_name) == 1 ? &normalized_names_.find(lowercase_name)->second : nullptr;
}

}  // namespace gazewright::inline core
