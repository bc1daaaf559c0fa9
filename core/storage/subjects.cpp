#include "core/storage/subjects.h"

#include <fcntl.h>

#include <QByteArray>
#include <QRegularExpression>
#include <algorithm>
#include <cerrno>
#include <format>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/base/csv_writer.h"
#include "core/base/progress.h"
#include "core/base/random.h"
#include "core/storage/session_file.h"

namespace gazewright::inline core {
namespace {

constexpr std::size_t kUuidPrefixLength = 8;

struct IndexedSession {
  SubjectSession session;
  std::string subject_id;
  SubjectIdentifiers identifiers;
  std::string key;
  bool is_key_final = false;  // The key is from subject_keys.csv.
};

// Returns `id` without the suffix that Subject::getUniqueId adds.
std::string removeUuidSuffix(const std::string& id) {
  static const QRegularExpression suffix_pattern(R"((?<=.)\.[0-9a-fA-F]{8}$)");
  return QString::fromStdString(id).remove(suffix_pattern).toStdString();
}

IndexedSession indexHeader(const Path& file, const SessionHeader& header) {
  IndexedSession indexed{.session = {{file}, header.uuid, header.sitting, header.subject_key},
                         .subject_id = header.subject,
                         .key = header.subject_key};
  indexed.identifiers.addSession(header);
  return indexed;
}

// Returns nullopt for a corrupt file whose name does not have the form that SessionFile::create gives it.
std::optional<IndexedSession> indexSessionFile(const Path& file) {
  try {
    return indexHeader(file, SessionFile(file, SessionFile::Mode::Read).readHeader());
  } catch (const Error&) {
    static const QRegularExpression name_pattern(R"(^(.+)_(\d+)_([0-9a-f]{8})$)");
    const auto match = name_pattern.match(QString::fromStdString(file.stem().string()));
    if (!match.hasMatch()) return std::nullopt;
    return IndexedSession{.session = {.files = {file},
                                      .uuid = match.captured(3).toStdString(),
                                      .sitting = match.captured(2).toInt(),
                                      .is_corrupt = true},
                          .subject_id = QByteArray::fromPercentEncoding(match.captured(1).toUtf8()).toStdString()};
  }
}

// Returns the entry whose key starts with `uuid`, which may be a prefix, or end().
auto findByUuidPrefix(auto& map, const std::string& uuid) {
  const auto entry = map.lower_bound(uuid);
  return entry != map.end() && entry->first.starts_with(uuid) ? entry : map.end();
}

std::map<std::string, std::string> readSessionKeys(const StudyLayout& study) {
  std::map<std::string, std::string> keys_by_uuid;
  if (!std::filesystem::exists(getSessionKeysPath(study))) return keys_by_uuid;
  for (CsvReader csv(getSessionKeysPath(study), {"session", "key"}); csv.readRow();) {
    keys_by_uuid[std::string(csv.getRequiredText(csv.findColumn("session")))] =
        csv.getRequiredText(csv.findColumn("key"));
  }
  return keys_by_uuid;
}

// Returns one element per recording, with the readable ones first, and sorted by sitting.
std::vector<IndexedSession> indexSessions(const StudyLayout& study, std::span<const Session> loaded_sessions) {
  std::map<Path, const SessionHeader*> loaded_headers;
  for (const Session& session : loaded_sessions) loaded_headers[session.path] = &session.record.header;
  const std::vector<Path> files = listSessionFiles(study.getSessionsDirectory());
  const auto index_file = [&](std::size_t index) -> std::optional<IndexedSession> {
    const auto loaded = loaded_headers.find(files[index]);
    return loaded == loaded_headers.end() ? indexSessionFile(files[index]) : indexHeader(files[index], *loaded->second);
  };
  std::vector<IndexedSession> candidates;
  for (auto& indexed : parallelMap(files.size(), index_file)) {
    if (indexed) candidates.push_back(std::move(*indexed));
  }
  std::ranges::stable_sort(candidates, {}, [](const IndexedSession& indexed) {
    return std::tie(indexed.session.is_corrupt, indexed.session.sitting, indexed.session.uuid);
  });

  const std::map<std::string, std::string> final_keys = readSessionKeys(study);
  std::vector<IndexedSession> sessions;
  std::map<std::string, std::size_t> index_by_uuid;
  for (IndexedSession& indexed : candidates) {
    if (const auto original = findByUuidPrefix(index_by_uuid, indexed.session.uuid); original != index_by_uuid.end()) {
      sessions[original->second].session.files.append_range(indexed.session.files);
      sessions[original->second].identifiers.addAll(indexed.identifiers);
      continue;
    }
    if (const auto stored = findByUuidPrefix(final_keys, indexed.session.uuid); stored != final_keys.end()) {
      std::tie(indexed.session.uuid, indexed.key) = *stored;
      indexed.identifiers.session_uuids.insert(stored->first);
      indexed.is_key_final = true;
    }
    index_by_uuid[indexed.session.uuid] = sessions.size();
    sessions.push_back(std::move(indexed));
  }
  return sessions;
}

bool hasRepeatedSitting(std::ranges::range auto&& sessions) {
  std::set<int> sittings;
  return std::ranges::any_of(sessions, [&](const IndexedSession* indexed) {
    return !indexed->session.is_corrupt && !sittings.insert(indexed->session.sitting).second;
  });
}

// `sessions` have one folded id. A sitting number is unique for an id within one copy of a study, so a repeated number
// shows that copies were merged, and that the id may denote several people.
void assignKeys(const std::vector<IndexedSession*>& sessions) {
  std::set<std::string> final_keys;
  for (const IndexedSession* indexed : sessions) {
    if (indexed->is_key_final) final_keys.insert(indexed->key);
  }
  const auto get_or_derive_key = [](const IndexedSession* indexed) {
    return indexed->key.empty() ? deriveSubjectKey(indexed->session.uuid) : indexed->key;
  };
  if (final_keys.size() <= 1 && !hasRepeatedSitting(sessions)) {
    const std::string key = final_keys.empty() ? get_or_derive_key(sessions.front()) : *final_keys.begin();
    for (IndexedSession* indexed : sessions) indexed->key = key;
    return;
  }
  std::vector<IndexedSession*> keyless_sessions = sessions;
  std::erase_if(keyless_sessions, [](const IndexedSession* indexed) { return !indexed->key.empty(); });
  // If sessions without a key repeat a sitting, nothing shows which of them belong together.
  const bool is_ambiguous = hasRepeatedSitting(keyless_sessions);
  for (IndexedSession* indexed : keyless_sessions) {
    const bool is_separate = is_ambiguous || indexed->session.is_corrupt;
    indexed->key = get_or_derive_key(is_separate ? indexed : keyless_sessions.front());
  }
}

// One person has a sitting number twice if two copies of a study have each recorded it.
void renumberRepeatedSittings(std::vector<SubjectSession>& sessions) {
  int last_sitting = std::ranges::max(sessions | std::views::transform(&SubjectSession::sitting));
  std::set<int> sittings;
  for (SubjectSession& session : sessions) {
    if (!sittings.insert(session.sitting).second) session.sitting = ++last_sitting;
  }
  std::ranges::sort(sessions, {}, &SubjectSession::sitting);
}

}  // namespace

std::string Subject::getUniqueId() const {
  return std::format("{}.{}", identity.id, sessions.front().uuid.substr(0, kUuidPrefixLength));
}

bool Subject::hasUniqueId(const std::string& id) const {
  const std::string folded_id = foldSubjectId(id);
  return std::ranges::any_of(sessions, [&](const SubjectSession& session) {
    return folded_id == foldSubjectId(identity.id + '.' + session.uuid.substr(0, kUuidPrefixLength));
  });
}

void assignSubjectLabels(std::span<Subject> subjects) {
  std::map<std::string, int> counts_by_folded_id;
  for (const Subject& subject : subjects) ++counts_by_folded_id[foldSubjectId(subject.identity.id)];
  for (Subject& subject : subjects) {
    subject.has_shared_id = counts_by_folded_id.at(foldSubjectId(subject.identity.id)) > 1;
    subject.label = subject.has_shared_id ? subject.getUniqueId() : subject.identity.id;
  }
}

SubjectIndex::SubjectIndex(const StudyLayout& study, std::span<const Session> loaded_sessions) {
  std::vector<IndexedSession> sessions = indexSessions(study, loaded_sessions);
  std::map<std::string, std::vector<IndexedSession*>> sessions_by_folded_id;
  for (IndexedSession& indexed : sessions) sessions_by_folded_id[foldSubjectId(indexed.subject_id)].push_back(&indexed);
  std::ranges::for_each(std::views::values(sessions_by_folded_id), assignKeys);
  for (IndexedSession& indexed : sessions) {
    const auto [entry, is_new] = index_by_key_.emplace(indexed.key, subjects_.size());
    if (is_new) {
      subjects_.push_back({.identity = {indexed.subject_id, indexed.key}, .identifiers = {.keys = {indexed.key}}});
      indices_by_folded_id_.emplace(foldSubjectId(indexed.subject_id), entry->second);
    }
    index_by_uuid_[indexed.session.uuid] = entry->second;
    subjects_[entry->second].identifiers.addAll(indexed.identifiers);
    subjects_[entry->second].sessions.push_back(std::move(indexed.session));
  }
  for (const auto& [index, subject] : std::views::enumerate(subjects_)) {
    renumberRepeatedSittings(subject.sessions);
    for (const std::string& key : subject.identifiers.keys) index_by_key_.emplace(key, index);
  }
  assignSubjectLabels(subjects_);
}

std::vector<const Subject*> SubjectIndex::findAllById(const std::string& id) const {
  std::vector<const Subject*> matches;
  for (auto [entry, end] = indices_by_folded_id_.equal_range(foldSubjectId(id)); entry != end; ++entry)
    matches.push_back(&subjects_[entry->second]);
  return matches;
}

const Subject* SubjectIndex::findById(const std::string& id) const {
  const std::vector<const Subject*> matches = findAllById(id);
  if (matches.empty()) {
    for (const Subject* subject : findAllById(removeUuidSuffix(id))) {
      if (subject->hasUniqueId(id)) return subject;
    }
    return nullptr;
  }
  if (matches.size() == 1) return matches.front();
  const auto has_exact_spelling = [&](const Subject* subject) { return subject->identity.id == id; };
  if (std::ranges::count_if(matches, has_exact_spelling) == 1)
    return *std::ranges::find_if(matches, has_exact_spelling);
  throw Error("{}: {} subjects have the id {}; specify {}",
              matches.front()->sessions.front().files.front().parent_path().string(), matches.size(), id,
              joinText(matches | std::views::transform(&Subject::label), " or "));
}

const Subject* SubjectIndex::findByKey(const std::string& key) const {
  const auto entry = index_by_key_.find(key);
  return entry == index_by_key_.end() ? nullptr : &subjects_[entry->second];
}

const Subject* SubjectIndex::findBySessionUuid(const std::string& uuid) const {
  const auto entry = index_by_uuid_.find(uuid);
  return entry == index_by_uuid_.end() ? nullptr : &subjects_[entry->second];
}

SubjectIdentity SubjectIndex::resolveIdentity(const std::string& id) {
  if (const Subject* subject = findById(id)) return subject->identity;
  const auto [entry, is_new] = new_identities_.try_emplace(foldSubjectId(id));
  if (is_new) entry->second = {id, makeSubjectKey()};
  return entry->second;
}

void resolveSubjects(Study& study) {
  const SubjectIndex index(study.layout, study.sessions);
  const Withdrawals withdrawals = readWithdrawals(study.layout);
  study.withdrawn_count = withdrawals.getCount();
  std::vector<Session> retained_sessions;
  for (Session& session : study.sessions) {
    SessionHeader& header = session.record.header;
    const Subject* subject = index.findBySessionUuid(header.uuid);
    if (!subject) continue;  // Another process has just deleted the file.
    const auto add_warning = [&](const std::string& text) {
      study.warnings.push_back(std::format("{}: {}", session.path.string(), text));
    };
    if (withdrawals.containsSubject(subject->identifiers)) {
      add_warning(std::format("skipped because the subject has withdrawn; forget {} again", subject->label));
      continue;
    }
    if (subject->has_shared_id) add_warning("another subject has the same id, so this is subject " + subject->label);
    const int sitting = std::ranges::find(subject->sessions, header.uuid, &SubjectSession::uuid)->sitting;
    if (std::exchange(header.sitting, sitting) != sitting)
      add_warning(std::format("another recording has the same subject and sitting, so this is sitting {}", sitting));
    header.subject = subject->label;
    header.subject_key = subject->identity.key;
    retained_sessions.push_back(std::move(session));
  }
  study.sessions = std::move(retained_sessions);
}

Path getSessionKeysPath(const StudyLayout& study) { return study.root / "subject_keys.csv"; }

bool writeSessionKeys(const StudyLayout& study, std::span<const Subject> subjects) {
  std::map<std::string, std::string> keys_by_uuid;
  for (const Subject& subject : subjects) {
    for (const SubjectSession& session : subject.sessions) {
      if (session.uuid.size() > kUuidPrefixLength &&
          (subject.has_shared_id || session.stored_key != subject.identity.key))
        keys_by_uuid[session.uuid] = subject.identity.key;
    }
  }
  if (keys_by_uuid.empty()) return false;
  Table table({"session", "key"});
  for (const auto& [uuid, key] : keys_by_uuid) table.addRow({uuid, key});
  writeAtomically(getSessionKeysPath(study), toCsv(table));
  return true;
}

std::optional<Path> findSession(const StudyLayout& study, const std::string& subject, int sitting) {
  const SubjectIndex index(study);
  const Subject* match = index.findById(subject);
  if (!match) return std::nullopt;
  const auto session = std::ranges::find(match->sessions, sitting, &SubjectSession::sitting);
  return session == match->sessions.end() ? std::nullopt : std::optional(session->files.front());
}

Path requireSession(const StudyLayout& study, const std::string& subject, int sitting) {
  if (const std::optional<Path> file = findSession(study, subject, sitting)) return *file;
  throw Error("{}: there is no session of subject {} in sitting {}", study.root.string(), subject, sitting);
}

// Each (id, sitting) pair is one byte of a range lock on the directory. A directory accepts only shared locks, so the
// holder takes one and then tests for those of others.
SessionLock::SessionLock(const StudyLayout& study, const std::string& subject, std::optional<int> sitting)
    : directory_(open(study.root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  constexpr off_t kBytesPerSubject = off_t{1} << 31;
  const auto id_hash =
      static_cast<off_t>(Random(0).fork(foldSubjectId(removeUuidSuffix(subject))).generateBits() >> 33);
  struct flock range{};
  range.l_type = F_RDLCK;
  range.l_whence = SEEK_SET;
  range.l_start = id_hash * kBytesPerSubject + std::max(0, sitting.value_or(0));
  range.l_len = sitting ? 1 : kBytesPerSubject;
  if (!directory_) throw Error("{}: cannot be locked: {}", study.root.string(), formatErrno());
  if (fcntl(directory_.get(), F_OFD_SETLK, &range) != 0) return;  // The file system has no locks.
  range.l_type = F_WRLCK;
  if (fcntl(directory_.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK) {
    throw Error("{}: another program is recording subject {}{}", study.root.string(), subject,
                sitting ? std::format(" in sitting {}", *sitting) : "");
  }
}

}  // namespace gazewright::inline core
