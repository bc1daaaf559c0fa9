#pragma once

#include <memory>

#include "core/study/study_layout.h"

namespace gazewright::inline core {

// The guard of every write to a study. Its holder re-reads the files that it changes, and releases it before long work.
// It is re-entrant within a thread, and waits for other threads and processes, so the worker threads of its holder must
// not take it. The system releases it if the process terminates. It has no file.
class StudyWriteLock {
 public:
  // With `Deferred`, the holder calls migrate() before its first write, so that rejected input changes no file.
  enum class Migration { Immediate, Deferred };

  // Removes stale staging directories. `study.root` may be empty or absent. Inside a staging directory, which no other
  // writer can reach, the lock does nothing.
  explicit StudyWriteLock(const StudyLayout& study, Migration migration = Migration::Immediate);
  StudyWriteLock(const StudyWriteLock&) = delete;
  StudyWriteLock& operator=(const StudyWriteLock&) = delete;
  ~StudyWriteLock();

  // Upgrades a study of an earlier format version. If it throws, the study keeps its version.
  void migrate() const;

 private:
  class DirectoryLock;

  StudyLayout study_;
  std::shared_ptr<DirectoryLock> directory_lock_;
};

}  // namespace gazewright::inline core
