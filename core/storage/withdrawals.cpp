#include "core/storage/withdrawals.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <tuple>
#include <utility>

#include "core/base/json.h"

namespace gazewright::inline core {

template <>
inline constexpr std::tuple kJsonFields<SubjectIdentifiers>{
    JsonField{"keys", &SubjectIdentifiers::keys}, JsonField{"sessions", &SubjectIdentifiers::session_uuids},
    JsonField{"recordings", &SubjectIdentifiers::content_hashes}};

namespace {

constexpr int kMaxWithdrawnCount = 1'000'000;

Path getWithdrawalsPath(const StudyLayout& study) { return study.root / "withdrawals.json"; }
Path getWithdrawnCountPath(const StudyLayout& study) { return study.root / "withdrawn.txt"; }

bool hasCommonElement(const std::set<std::string>& a, const std::set<std::string>& b) {
  return std::ranges::any_of(a, [&](const std::string& element) { return b.contains(element); });
}

int readWithdrawnCount(const Path& path) {
  if (!std::filesystem::exists(path)) return 0;
  const std::string text(trimWhitespace(readText(path)));
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size() || count < 0 || count > kMaxWithdrawnCount) {
    throw Error("{}, line 1: the content is \"{:.40}\", expected the number of withdrawn subjects, from 0 to {}",
                path.string(), text, kMaxWithdrawnCount);
  }
  return count;
}

}  // namespace

void SubjectIdentifiers::addSession(const SessionHeader& header) {
  if (!header.subject_key.empty()) keys.insert(header.subject_key);
  if (!header.uuid.empty()) session_uuids.insert(header.uuid);
  if (!header.content_hash.empty()) content_hashes.insert(header.content_hash);
}

void SubjectIdentifiers::addAll(const SubjectIdentifiers& other) {
  keys.insert_range(other.keys);
  session_uuids.insert_range(other.session_uuids);
  content_hashes.insert_range(other.content_hashes);
}

bool SubjectIdentifiers::intersects(const SubjectIdentifiers& other) const {
  return hasCommonElement(keys, other.keys) || hasCommonElement(session_uuids, other.session_uuids) ||
         hasCommonElement(content_hashes, other.content_hashes);
}

bool Withdrawals::containsSession(const SessionHeader& header) const {
  SubjectIdentifiers identifiers;
  identifiers.addSession(header);
  return containsSubject(identifiers);
}

bool Withdrawals::containsSubject(const SubjectIdentifiers& subject) const {
  return std::ranges::any_of(subjects, [&](const SubjectIdentifiers& entry) { return subject.intersects(entry); });
}

void Withdrawals::requireSessionRetained(const StudyLayout& study, const std::string& session_uuid) const {
  if (containsSubject({.session_uuids = {session_uuid}})) {
    throw Error("{}: the subject of session {} has been deleted since the study was read; nothing was saved",
                study.root.string(), session_uuid);
  }
}

void Withdrawals::addSubject(SubjectIdentifiers subject) {
  std::erase_if(subjects, [&](const SubjectIdentifiers& entry) {
    if (!subject.intersects(entry)) return false;
    subject.addAll(entry);
    return true;
  });
  // Sorted, so that the file does not reveal the order of the withdrawals.
  const auto position = std::ranges::upper_bound(subjects, subject.keys, {}, &SubjectIdentifiers::keys);
  subjects.insert(position, std::move(subject));
}

void Withdrawals::addAll(const Withdrawals& other) {
  for (const SubjectIdentifiers& subject : other.subjects) addSubject(subject);
  unidentified_count = std::max(unidentified_count, other.unidentified_count);
}

Withdrawals readWithdrawals(const StudyLayout& study) {
  Withdrawals withdrawals;
  if (const Path path = getWithdrawalsPath(study); std::filesystem::exists(path)) {
    const std::string text = readText(path);
    prefixErrors<std::exception>(path.string() + ": the list of withdrawals is corrupt", [&] {
      Json::parse(text).get_to(withdrawals.subjects);
      const auto empty_entry = std::ranges::find(withdrawals.subjects, SubjectIdentifiers());
      if (empty_entry != withdrawals.subjects.end())
        throw Error("entry {} has no keys, sessions or recordings", empty_entry - withdrawals.subjects.begin() + 1);
    });
  }
  withdrawals.unidentified_count =
      std::max(0, readWithdrawnCount(getWithdrawnCountPath(study)) - withdrawals.getCount());
  return withdrawals;
}

void writeWithdrawals(const StudyLayout& study, const Withdrawals& withdrawals) {
  if (!withdrawals.subjects.empty())
    writeAtomically(getWithdrawalsPath(study), Json(withdrawals.subjects).dump(1) + '\n');
  if (withdrawals.getCount() > 0)
    writeAtomically(getWithdrawnCountPath(study), std::format("{}\n", withdrawals.getCount()));
}

}  // namespace gazewright::inline core
