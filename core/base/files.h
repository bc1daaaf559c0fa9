#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/file_descriptor.h"

// Whole-file I/O. On failure, each function throws an Error with the path and the cause.
namespace gazewright::inline core {

using Path = std::filesystem::path;
using ByteSink = std::function<void(std::string_view)>;

// Rejects files larger than 2 GB.
[[nodiscard]] std::string readBytes(const Path& path);

// Decodes the file as its byte-order mark (BOM) specifies, or else as UTF-8. Returns UTF-8 without a BOM.
[[nodiscard]] std::string readText(const Path& path);

// Replaces `path` atomically after syncing `bytes` to disk. Creates the parent directories.
void writeAtomically(const Path& path, std::string_view bytes);
// Like writeAtomically, for data that `produce_chunks` passes to its sink. If it throws, `path` is unchanged.
void streamAtomically(const Path& path, const std::function<void(const ByteSink&)>& produce_chunks);

// Returns the XXH3 128-bit hash of the file in hexadecimal, as `xxh128sum` prints it.
[[nodiscard]] std::string computeFileHash(const Path& path);

// A hidden directory for files that must not appear in `destination` until all of them are written. The next
// StagingDirectory for the same destination removes one that a terminated process left, and rolls back its commit.
class StagingDirectory {
 public:
  explicit StagingDirectory(const Path& destination);
  StagingDirectory(const StagingDirectory&) = delete;
  StagingDirectory& operator=(const StagingDirectory&) = delete;
  ~StagingDirectory();

  [[nodiscard]] const Path& getPath() const { return path_; }
  // Makes commit() delete `path`, a file or directory inside the destination, if it exists.
  void scheduleRemoval(const Path& path);
  // Moves the staged files into the destination, replacing files of the same name. Applies all changes or none.
  void commit();
  // Like commit(), but deletes all other contents of the destination.
  void commitReplacingAll();

 private:
  Path destination_;
  Path path_;
  FileDescriptor lock_;         // Distinguishes a directory in use from a stale one.
  std::vector<Path> removals_;  // Relative to `destination_`.
};

// Returns whether `path` is a staging directory or is inside one.
[[nodiscard]] bool isStagingPath(const Path& path);
// Waits for commits into `directory` that are in progress, and rolls back those of terminated processes. Writes
// nothing if there are none.
void rollBackInterruptedCommits(const Path& directory);
// Like rollBackInterruptedCommits, and also removes all staging directories of terminated processes from `directory`.
void removeStaleStagingDirectories(const Path& directory);
// Ignores staging directories, and calls rollBackInterruptedCommits first.
[[nodiscard]] bool isAbsentOrEmptyDirectory(const Path& path);

}  // namespace gazewright::inline core
