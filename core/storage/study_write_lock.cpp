#include "core/storage/study_write_lock.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <map>

#include "core/base/directory_lock.h"
#include "core/base/error.h"
#include "core/storage/settings_codec.h"
#include "core/storage/stimulus_upgrade.h"
#include "core/storage/study_files.h"
#include "core/storage/subjects.h"

namespace gazewright::inline core {

// Locks the study's directory itself. An absent directory is created, and removed again if it remains empty.
class StudyWriteLock::DirectoryLock {
 public:
  explicit DirectoryLock(const Path& directory) : directory_(directory) {
    // The previous holder may remove or replace the directory.
    while (!descriptor_) {
      std::error_code error;
      is_created_ = std::filesystem::create_directories(directory, error);
      if (error) throw Error("{}: cannot be written: {}", directory.string(), error.message());
      descriptor_ = lockDirectory(directory, LockWait::Block);
      if (!descriptor_ && errno != ENOENT) throw Error("{}: cannot be locked: {}", directory.string(), formatErrno());
    }
  }
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock() {
    if (is_created_) rmdir(directory_.c_str());
  }

 private:
  Path directory_;
  FileDescriptor descriptor_;
  bool is_created_ = false;
};

StudyWriteLock::StudyWriteLock(const StudyLayout& study, Migration migration) : study_(study) {
  if (study.root.empty()) throw Error("the directory path of the study is empty");
  const Path directory = std::filesystem::weakly_canonical(std::filesystem::absolute(study.root) / "") / "";
  if (isStagingPath(directory)) return;
  thread_local std::map<Path, std::weak_ptr<DirectoryLock>> held_locks;
  std::erase_if(held_locks, [](const auto& entry) { return entry.second.expired(); });
  directory_lock_ = held_locks[directory].lock();
  if (!directory_lock_) {
    held_locks[directory] = directory_lock_ = std::make_shared<DirectoryLock>(directory.parent_path());
    for (const Path& parent : {study.root, study.getSessionsDirectory(), study.getModelsDirectory(),
                               study.getModelsDirectory() / "external"}) {
      removeStaleStagingDirectories(parent);
    }
  }
  if (migration == Migration::Immediate) migrate();
}

StudyWriteLock::~StudyWriteLock() = default;

// Format version 1 ignores all that is written before the last step.
void StudyWriteLock::migrate() const {
  if (!isStudy(study_) || readFormatVersion(study_) == kFormatVersion) return;
  writeSessionKeys(study_, SubjectIndex(study_).getSubjects());
  upgradeStimuli(study_);
  commitFormatVersion(study_);
}

}  // namespace gazewright::inline core
