#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/file_descriptor.h"
#include "core/storage/subject_identity.h"
#include "core/storage/withdrawals.h"
#include "core/study/study.h"

namespace gazewright::inline core {

struct SubjectSession {
  std::vector<Path> files;  // Several if the recording was copied under another name.
  std::string uuid;         // Only the first 8 digits, from the file name, if the file is corrupt.
  int sitting = 1;          // Unique within the subject. Differs from the header's if two recordings have one number.
  std::string stored_key;   // From the header. Empty for format version 1.
  bool is_corrupt = false;
};

// One person's sessions.
struct Subject {
  SubjectIdentity identity;              // `identity.id` is spelled as in the first sitting.
  std::string label;                     // `identity.id`, or getUniqueId() if `has_shared_id`.
  bool has_shared_id = false;            // Whether another subject has the same folded id.
  std::vector<SubjectSession> sessions;  // Sorted by sitting, and never empty.
  SubjectIdentifiers identifiers;

  // Returns "ID.UUID_PREFIX", which identifies the subject after a merge of studies that use one id for two people.
  [[nodiscard]] std::string getUniqueId() const;
  // Returns whether `id` is "ID.UUID_PREFIX" for one of `sessions`.
  [[nodiscard]] bool hasUniqueId(const std::string& id) const;
};

// Sets `has_shared_id` and `label` in each of `subjects`.
void assignSubjectLabels(std::span<Subject> subjects);

// The subjects of a study, from the headers of its session files.
class SubjectIndex {
 public:
  // `study.root` may be absent. The files of `loaded_sessions`, whose headers must be as stored, are not read again.
  explicit SubjectIndex(const StudyLayout& study, std::span<const Session> loaded_sessions = {});

  [[nodiscard]] const std::vector<Subject>& getSubjects() const { return subjects_; }
  // `id` is a unique id or any spelling of an id. Returns nullptr if no subject matches. If several do, returns the
  // only one with that exact spelling, or else throws an Error that lists their unique ids.
  [[nodiscard]] const Subject* findById(const std::string& id) const;
  // Returns all subjects whose folded id is that of `id`.
  [[nodiscard]] std::vector<const Subject*> findAllById(const std::string& id) const;
  [[nodiscard]] const Subject* findByKey(const std::string& key) const;
  [[nodiscard]] const Subject* findBySessionUuid(const std::string& uuid) const;

  // Returns the values for the header of a new session of `id`: the spelling and key of the subject that findById
  // returns, or else `id` and a new key. Later calls return the same for any spelling of `id`.
  [[nodiscard]] SubjectIdentity resolveIdentity(const std::string& id);

 private:
  std::vector<Subject> subjects_;
  std::multimap<std::string, std::size_t> indices_by_folded_id_;
  std::map<std::string, std::size_t> index_by_key_;
  std::map<std::string, std::size_t> index_by_uuid_;
  std::map<std::string, SubjectIdentity> new_identities_;  // By folded id.
};

// Sets `subject` (to Subject::label), `subject_key` and `sitting` in the header of each of `study.sessions`, removes
// the sessions of withdrawn subjects, and sets `study.withdrawn_count`. Adds a warning for each ambiguity.
void resolveSubjects(Study& study);

// Stores the keys that the session headers of `subjects` lack or leave ambiguous, so that adding or deleting sessions
// never regroups them. Does not take the StudyWriteLock. Returns false, and writes nothing, if there are none.
bool writeSessionKeys(const StudyLayout& study, std::span<const Subject> subjects);
[[nodiscard]] Path getSessionKeysPath(const StudyLayout& study);

// Returns the session file for `subject`, as for SubjectIndex::findById, and `sitting`. A corrupt file is matched by
// its file name.
[[nodiscard]] std::optional<Path> findSession(const StudyLayout& study, const std::string& subject, int sitting);
// Like findSession, but throws Error if there is no match.
[[nodiscard]] Path requireSession(const StudyLayout& study, const std::string& subject, int sitting);

// A scoped inter-process lock on the recording of a subject, under any spelling or unique id. It does not block the
// StudyWriteLock, has no file, and is released by the system if the process terminates.
class SessionLock {
 public:
  // Locks all sittings if `sitting` is nullopt. Throws Error if another holder has one of them.
  SessionLock(const StudyLayout& study, const std::string& subject, std::optional<int> sitting);

 private:
  FileDescriptor directory_;
};

}  // namespace gazewright::inline core
