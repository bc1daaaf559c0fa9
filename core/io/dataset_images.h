#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/io/image_index.h"

namespace gazewright::inline core {

struct DatasetImage {
  std::string name;  // In a study. For an image in a subdirectory, the relative path with underscores for slashes.
  Path path;
  Path relative_path;  // To the image directory.
};

// Resolves the image names in the tables of a dataset.
class DatasetImages {
 public:
  // Searches `directory` at any depth, and then `fallback_directory`. Either may be absent.
  DatasetImages(Path directory, const Path& fallback_directory);

  // `reference` is a relative path, or a file name that only one subdirectory has. Returns nullptr if no image matches,
  // and throws Error if several do.
  [[nodiscard]] const DatasetImage* findImage(std::string_view reference);
  // Returns the searched directories, for messages.
  [[nodiscard]] std::string formatDirectories() const;

 private:
  [[nodiscard]] std::optional<Path> findRelativePath(std::string_view reference) const;
  const DatasetImage& addImage(const Path& directory, const Path& relative_path);

  Path directory_;
  std::map<std::string, ImageIndex> indexes_;  // By relative directory; empty for `directory_`.
  ImageIndex fallback_index_;
  std::map<Path, DatasetImage> images_by_path_;
  std::set<std::string> subdirectory_stems_;
  std::map<std::string, const DatasetImage*, std::less<>> images_by_reference_;
};

}  // namespace gazewright::inline core
