#include "core/io/dataset_images.h"

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "core/base/error.h"

namespace gazewright::inline core {

DatasetImages::DatasetImages(Path directory, const Path& fallback_directory)
    : directory_(std::move(directory)), fallback_index_(fallback_directory) {
  indexes_.emplace("", directory_);
  std::error_code ignored_error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory_, ignored_error)) {
    if (entry.is_directory()) indexes_.emplace(entry.path().lexically_relative(directory_), entry.path());
  }
}

const DatasetImage* DatasetImages::findImage(std::string_view reference) {
  if (const auto found = images_by_reference_.find(reference); found != images_by_reference_.end())
    return found->second;
  const DatasetImage* image = nullptr;
  if (const auto relative_path = findRelativePath(reference)) {
    image = &addImage(directory_, *relative_path);
  } else if (const std::string* name = fallback_index_.findFileName(reference)) {
    image = &addImage(fallback_index_.getDirectory(), *name);
  }
  return images_by_reference_.emplace(reference, image).first->second;
}

std::string DatasetImages::formatDirectories() const {
  const Path& fallback_directory = fallback_index_.getDirectory();
  return directory_.string() +
         (std::filesystem::exists(fallback_directory) ? " and " + fallback_directory.string() : "");
}

std::optional<Path> DatasetImages::findRelativePath(std::string_view reference) const {
  const auto find_in = [](const auto& entry, std::string_view file_name) -> std::optional<Path> {
    const std::string* name = entry.second.findFileName(file_name);
    if (!name || std::filesystem::is_directory(entry.second.getDirectory() / *name)) return std::nullopt;
    return Path(entry.first) / *name;
  };
  if (auto top_level_path = find_in(*indexes_.begin(), reference)) return top_level_path;
  std::string posix_reference(reference);
  std::ranges::replace(posix_reference, '\\', '/');
  const Path path = Path(posix_reference).lexically_normal();
  const std::string parent = path.parent_path();
  if (const auto entry = indexes_.find(parent); entry != indexes_.end()) {
    if (auto exact_path = find_in(*entry, path.filename().string())) return exact_path;
  }
  const std::string lowercase_parent = toLowerCase(parent);
  std::vector<std::string> matches;
  for (const auto& entry : indexes_) {
    const std::string subdirectory = toLowerCase(entry.first);
    const bool is_candidate = parent.empty() || lowercase_parent == subdirectory ||
                              lowercase_parent == (subdirectory.empty() ? "images" : "images/" + subdirectory);
    if (const auto match = is_candidate ? find_in(entry, path.filename().string()) : std::nullopt)
      matches.push_back(*match);
  }
  if (matches.size() > 1)
    throw Error("the image {} matches both {} and {}; specify its directory", reference, matches[0], matches[1]);
  return matches.empty() ? std::nullopt : std::optional<Path>(matches.front());
}

const DatasetImage& DatasetImages::addImage(const Path& directory, const Path& relative_path) {
  const Path path = directory / relative_path;
  const auto [entry, is_new] = images_by_path_.try_emplace(path, DatasetImage{relative_path, path, relative_path});
  if (!is_new || !relative_path.has_parent_path()) return entry->second;
  std::string stem = Path(relative_path).replace_extension();
  std::ranges::replace(stem, '/', '_');
  const auto reserve_stem = [&](const std::string& candidate) {
    return !indexes_.begin()->second.findFileName(candidate) && subdirectory_stems_.insert(candidate).second;
  };
  entry->second.name = findUnusedName(stem, "-", reserve_stem) + relative_path.extension().string();
  return entry->second;
}

}  // namespace gazewright::inline core
