#include "analysis/models/common/files_key.h"

#include <filesystem>
#include <set>
#include <system_error>

namespace gazewright::analysis {

CacheKey computeFilesKey(const Path& path) {
  // A file that cannot be examined has the error values as its key; reading it reports the cause.
  std::error_code ignored_error;
  std::set<Path> files{path};
  if (std::filesystem::is_directory(path, ignored_error))
    files = std::set<Path>(std::filesystem::recursive_directory_iterator(path, ignored_error), {});
  CacheKey key;
  for (const Path& file : files) {
    key = key.combineWith(file.string(), std::filesystem::file_size(file, ignored_error),
                          std::filesystem::last_write_time(file, ignored_error).time_since_epoch().count());
  }
  return key;
}

}  // namespace gazewright::analysis
