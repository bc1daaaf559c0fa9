// StagingDirectory and its recovery. A commit into an existing directory writes a journal, retains each file that it
// replaces or removes, and takes effect when it deletes the journal. While the journal exists, it can be rolled back.

#include <fcntl.h>

#include <QUuid>
#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/directory_lock.h"
#include "core/base/error.h"
#include "core/base/files.h"

namespace gazewright::inline core {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagingPrefix = ".staging-";
constexpr std::size_t kStagingIdLength = 32;
constexpr const char* kJournalName = ".journal";
constexpr const char* kBackupDirectoryName = ".backup";

// The values are the codes in the journal.
enum class CommitAction : char { CreateDirectory = 'd', AddFile = 'a', ReplaceFile = 'r', Remove = 'x' };

struct CommitStep {
  CommitAction action;
  Path relative_path;
};

bool isStagingName(const Path& file_name) {
  const std::string& name = file_name.native();
  return name.starts_with(kStagingPrefix) && name.size() == kStagingPrefix.size() + kStagingIdLength &&
         name.find_first_not_of("0123456789abcdef", kStagingPrefix.size()) == std::string::npos;
}

// Unlike fs::exists, returns true for a dangling symbolic link.
bool hasDirectoryEntry(const Path& path) {
  std::error_code ignored_error;
  return fs::exists(fs::symlink_status(path, ignored_error));
}

bool isContainedPath(const Path& relative_path) {
  return !relative_path.empty() && relative_path.is_relative() && !std::ranges::contains(relative_path, Path(".."));
}

std::vector<Path> listStagingDirectories(const Path& directory) {
  std::vector<Path> paths;
  std::error_code ignored_error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored_error)) {
    if (isStagingName(entry.path().filename()) && !entry.is_symlink(ignored_error)) paths.push_back(entry.path());
  }
  return paths;
}

// Best effort: some file systems cannot sync a directory.
void syncDirectory(const Path& directory) {
  if (const FileDescriptor descriptor(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); descriptor)
    fsync(descriptor.get());
}

// A subdirectory of the destination may be a link to another file system.
void moveFile(const Path& source, const Path& target) {
  std::error_code error;
  fs::rename(source, target, error);
  if (error == std::errc::cross_device_link) {
    writeAtomically(target, readBytes(source));
    fs::remove(source);
  } else if (error) {
    throw Error("{}: cannot be moved to {}: {}", source.string(), target.string(), error.message());
  }
}

Path getBackupPath(const Path& staging, std::size_t step_index) {
  return staging / kBackupDirectoryName / std::to_string(step_index);
}

void writeJournal(const Path& staging, const std::vector<CommitStep>& steps) {
  std::string bytes;
  for (const CommitStep& step : steps) bytes += std::to_underlying(step.action) + step.relative_path.native() + '\0';
  writeAtomically(staging / kJournalName, bytes);
  syncDirectory(staging);
}

std::vector<CommitStep> readJournal(const Path& staging) {
  const std::string bytes = readBytes(staging / kJournalName);
  std::vector<CommitStep> steps;
  for (const auto record : std::views::split(bytes, '\0')) {
    const std::string_view text(record);
    if (text.empty()) continue;
    steps.push_back({static_cast<CommitAction>(text.front()), text.substr(1)});
    if (!isContainedPath(steps.back().relative_path)) {
      throw Error("{}: entry {} is \"{}\", expected a path inside the directory", (staging / kJournalName).string(),
                  steps.size(), text.substr(1));
    }
  }
  return steps;
}

std::vector<CommitStep> planCommit(const Path& staging, const Path& destination, const std::vector<Path>& removals) {
  std::vector<CommitStep> steps;
  std::set<Path> removed_paths;
  for (const Path& path : removals) {
    if (hasDirectoryEntry(destination / path) && removed_paths.insert(path).second)
      steps.push_back({CommitAction::Remove, path});
  }
  const auto is_retained = [&](const Path& path) {
    for (Path ancestor = path; !ancestor.empty(); ancestor = ancestor.parent_path()) {
      if (removed_paths.contains(ancestor)) return false;
    }
    return hasDirectoryEntry(destination / path);
  };
  std::vector<Path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staging)) {
    const Path path = entry.path().lexically_relative(staging);
    if (is_retained(path) && fs::is_directory(destination / path) != entry.is_directory()) {
      throw Error("{}: exists already, but is not a {}", (destination / path).string(),
                  entry.is_directory() ? "directory" : "file");
    }
    if (!entry.is_directory()) {
      files.push_back(path);
    } else if (!is_retained(path)) {
      steps.push_back({CommitAction::CreateDirectory, path});
    }
  }
  // For concurrent readers, reverse lexicographic order commits stimuli/ before the files in sessions/ that refer to
  // it.
  std::ranges::sort(files, std::greater());
  for (const Path& path : files)
    steps.push_back({is_retained(path) ? CommitAction::ReplaceFile : CommitAction::AddFile, path});
  return steps;
}

void applyStep(CommitAction action, const Path& source, const Path& target, const Path& backup) {
  switch (action) {
    case CommitAction::CreateDirectory:
      fs::create_directory(target);
      break;
    case CommitAction::Remove:
      moveFile(target, backup);
      break;
    case CommitAction::ReplaceFile:
      // With a hard link, `target` exists at every moment. FAT has none.
      if (link(target.c_str(), backup.c_str()) != 0) moveFile(target, backup);
      [[fallthrough]];
    case CommitAction::AddFile:
      moveFile(source, target);
      break;
  }
}

// Idempotent, so that it can itself be interrupted. A step's backup exists until that step is undone.
void rollBackSteps(const Path& staging, std::vector<CommitStep> steps) {
  while (!steps.empty()) {
    const auto& [action, path] = steps.back();
    const Path target = staging.parent_path() / path;
    const Path backup = getBackupPath(staging, steps.size() - 1);
    std::error_code ignored_error;
    if (hasDirectoryEntry(backup)) {
      moveFile(backup, target);
    } else if (action == CommitAction::AddFile && !hasDirectoryEntry(staging / path) && hasDirectoryEntry(target)) {
      moveFile(target, staging / path);
    } else if (action == CommitAction::CreateDirectory && fs::is_directory(fs::symlink_status(target))) {
      fs::remove(target, ignored_error);  // Only if it is empty.
    }
    steps.pop_back();
  }
  fs::remove(staging / kJournalName);
}

void commitSteps(const Path& staging, const std::vector<CommitStep>& steps) {
  const Path destination = staging.parent_path();
  fs::create_directory(staging / kBackupDirectoryName);
  if (steps.size() == 1) {  // One rename is atomic without a journal.
    const auto& [action, path] = steps.front();
    applyStep(action == CommitAction::ReplaceFile ? CommitAction::AddFile : action, staging / path, destination / path,
              getBackupPath(staging, 0));
    syncDirectory((destination / path).parent_path());
    return;
  }
  writeJournal(staging, steps);
  try {
    std::set<Path> changed_directories;
    for (const auto& [index, step] : std::views::enumerate(steps)) {
      const Path target = destination / step.relative_path;
      applyStep(step.action, staging / step.relative_path, target, getBackupPath(staging, index));
      changed_directories.insert(target.parent_path());
    }
    std::ranges::for_each(changed_directories, syncDirectory);
    fs::remove(staging / kJournalName);
    syncDirectory(staging);
  } catch (const std::exception&) {
    rollBackSteps(staging, steps);
    throw;
  }
}

void removeUnlockedStagingDirectories(const Path& directory) {
  for (const Path& staging : listStagingDirectories(directory)) {
    std::error_code ignored_error;  // It may belong to another user.
    if (const FileDescriptor lock = lockDirectory(staging, LockWait::Fail);
        lock && !hasDirectoryEntry(staging / kJournalName))
      fs::remove_all(staging, ignored_error);
  }
}

}  // namespace

bool isStagingPath(const Path& path) { return std::ranges::any_of(path, isStagingName); }

void rollBackInterruptedCommits(const Path& directory) {
  for (const Path& staging : listStagingDirectories(directory)) {
    if (!hasDirectoryEntry(staging / kJournalName)) continue;
    const FileDescriptor lock = lockDirectory(staging, LockWait::Block);
    if (!lock || !hasDirectoryEntry(staging / kJournalName)) continue;
    prefixErrors<std::exception>(directory.string() + ": an interrupted write cannot be rolled back", [&] {
      rollBackSteps(staging, readJournal(staging));
      fs::remove_all(staging);
    });
  }
}

void removeStaleStagingDirectories(const Path& directory) {
  rollBackInterruptedCommits(directory);
  removeUnlockedStagingDirectories(directory);
}

bool isAbsentOrEmptyDirectory(const Path& path) {
  if (!fs::exists(path)) return true;
  if (!fs::is_directory(path)) return false;
  rollBackInterruptedCommits(path);
  return std::ranges::all_of(fs::directory_iterator(path),
                             [](const fs::directory_entry& entry) { return isStagingName(entry.path().filename()); });
}

StagingDirectory::StagingDirectory(const Path& destination)
    : destination_(fs::absolute(destination / "").parent_path()) {
  if (!isStagingPath(destination_)) {
    // A staging directory for an absent destination is in the parent. A commit there belongs to another destination.
    removeUnlockedStagingDirectories(destination_.parent_path());
    removeStaleStagingDirectories(destination_);
  }
  // Stage inside the destination if it exists, which guarantees that renames stay on one file system.
  const Path parent = fs::exists(destination_) ? destination_ : destination_.parent_path();
  std::error_code ignored_error;  // create_directory() reports the failure.
  fs::create_directories(parent, ignored_error);
  // Until the directory is locked, another process may remove it as stale.
  do {
    path_ = parent / (std::string(kStagingPrefix) + QUuid::createUuid().toString(QUuid::Id128).toStdString());
    if (std::error_code error; !fs::create_directory(path_, error))
      throw Error("{}: cannot be written: {}", destination.string(), error.message());
    lock_ = lockDirectory(path_, LockWait::Block);
  } while (!lock_ && !hasDirectoryEntry(path_));
}

StagingDirectory::~StagingDirectory() {
  std::error_code ignored_error;
  // A journal remains only if a rollback failed, and its backups are needed for the next attempt.
  if (!hasDirectoryEntry(path_ / kJournalName)) fs::remove_all(path_, ignored_error);
}

void StagingDirectory::scheduleRemoval(const Path& path) {
  Path relative_path = fs::absolute(path).lexically_normal().lexically_relative(destination_.lexically_normal());
  if (!isContainedPath(relative_path) || relative_path == ".")
    throw Error("{}: cannot be removed, as it is not inside {}", path.string(), destination_.string());
  removals_.push_back(std::move(relative_path));
}

void StagingDirectory::commit() {
  prefixErrors<fs::filesystem_error>(destination_.string() + ": cannot be written", [&] {
    if (path_.parent_path() != destination_) {
      if (!isAbsentOrEmptyDirectory(destination_))
        throw Error("{}: another program created this directory in the meantime", destination_.string());
      fs::rename(path_, destination_);
      syncDirectory(destination_.parent_path());
    } else if (const std::vector<CommitStep> steps = planCommit(path_, destination_, removals_); !steps.empty()) {
      commitSteps(path_, steps);
    }
  });
  std::error_code ignored_error;
  fs::remove_all(path_, ignored_error);
  lock_ = FileDescriptor();
}

void StagingDirectory::commitReplacingAll() {
  std::error_code ignored_error;
  for (const Path& path : fs::directory_iterator(destination_, ignored_error)) {
    if (!isStagingName(path.filename())) removals_.push_back(path.filename());
  }
  commit();
}

}  // namespace gazewright::inline core
