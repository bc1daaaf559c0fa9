#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/base/files.h"

namespace gazewright::inline core {

[[nodiscard]] bool hasImageExtension(std::string_view name);

// Looks up the images in a directory by exact name, or case-insensitively with or without the extension.
class ImageIndex {
 public:
  // The index is empty if `directory` does not exist.
  explicit ImageIndex(Path directory);

  [[nodiscard]] const Path& getDirectory() const { return directory_; }
  // Returns the file name that matches `name`, or nullptr if there is no unique match.
  [[nodiscard]] const std::string* findFileName(std::string_view name) const;

 private:
  Path directory_;
  std::map<std::string, std::string, std::less<>> exact_names_;
  std::multimap<std::string, std::string> normalized_names_;
};

}  // namespace gazewright::inline core
