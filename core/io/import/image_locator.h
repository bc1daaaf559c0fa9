#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/io/image_index.h"
#include "core/io/readers/recording.h"
#include "core/study/stimulus.h"

namespace gazewright::inline core {

[[nodiscard]] std::set<std::string> collectImageNames(const Recording& recording);

// A source directory hash tells apart images of one name whose pixels are unavailable. It is empty if it is unknown.
[[nodiscard]] std::string getSourceDirectoryHash(const Stimulus& stimulus);
void setSourceDirectoryHash(Stimulus& stimulus, const std::string& hash);
[[nodiscard]] inline bool areSourceDirectoriesCompatible(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() || a == b;
}

// Finds the image files that one recording file refers to.
class ImageLocator {
 public:
  // Throws Error unless `image_directory` is empty or a directory.
  ImageLocator(const RecordingFile& file, const Path& image_directory, Path study_stimuli_directory);

  // Returns the directories of the image reference `name`, in lower case. Those of an absolute path depend on the
  // computer, so only the last is returned, unless it is ambiguous in this file.
  [[nodiscard]] std::string getSourceDirectory(const std::string& name) const;

  // Tries `name` as a path, and then its suffixes from the longest in `image_directory`, the recording's directory, and
  // its images/ and stimuli/. A suffix that two references of the file share matches neither. Last, tries the study's
  // stimulus of that name, if it is compatible with `source_directory_hash`.
  [[nodiscard]] std::optional<Path> findFile(const std::string& name, const std::string& source_directory_hash);

 private:
  [[nodiscard]] std::optional<Path> searchFile(const std::string& name, const std::string& source_directory_hash);
  [[nodiscard]] std::optional<Path> findInDirectory(const Path& directory, const Path& relative_path);
  [[nodiscard]] bool isAmbiguous(const Path& suffix) const;

  std::vector<Path> path_roots_;
  std::vector<Path> search_directories_;
  Path study_stimuli_directory_;
  std::map<std::string, std::set<std::string>> paths_by_suffix_;  // In lower case; only paths that have a directory.
  std::map<Path, ImageIndex> indexes_;
  std::map<std::pair<std::string, std::string>, std::optional<Path>> file_cache_;
};

}  // namespace gazewright::inline core
