#include "experiment/design/list_assignment.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "core/storage/session_file.h"
#include "core/storage/subjects.h"

namespace gazewright::experiment {
namespace {

constexpr std::string_view kGroupColumn = "group";

std::string getSubjectCell(const SubjectTable& subjects, const std::string& subject, std::string_view column) {
  for (const auto& [name, value] : subjects.getVariables(subject)) {
    if (toLowerCase(name) == column) return value;
  }
  return {};
}

// Returns the header of the first readable session of `subject` that has one of `lists`.
std::optional<SessionHeader> findSessionWithList(const Subject& subject, std::span<const std::string> lists) {
  for (const SubjectSession& session : subject.sessions) {
    if (session.is_corrupt) continue;
    SessionHeader header = SessionFile(session.files.front(), SessionFile::Mode::Read).readHeader();
    if (std::ranges::contains(lists, header.list)) return header;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> collectListNames(const ProtocolSettings& protocol, std::span<const Trial> trials) {
  if (!protocol.usesLists()) return {};
  std::set<std::string> names;
  for (const Trial& trial : trials) names.insert(trial.findCell(kListColumn).value_or(""));
  names.erase("");
  std::vector<std::string> lists(std::from_range, names);
  std::ranges::stable_sort(lists, isNaturalLess);
  return lists;
}

std::string assignList(const Study& study, const std::string& subject, bool is_simulated) {
  const std::vector<std::string> lists = collectListNames(study.settings.protocol, study.trials);
  if (lists.empty()) return {};
  if (std::string list = getSubjectCell(study.subjects, subject, kListColumn); !list.empty()) {
    if (std::ranges::contains(lists, list)) return list;
    throw Error("{}: subject {}: list is \"{}\", expected one of: {}", study.layout.getSubjectsPath().string(), subject,
                list, joinText(lists, ", "));
  }
  const std::string group = getSubjectCell(study.subjects, subject, kGroupColumn);
  std::map<std::string, std::pair<int, int>> subject_counts;  // In all, and in `group`.
  const SubjectIndex index(study.layout);
  for (const Subject& other : index.getSubjects()) {
    const auto header = findSessionWithList(other, lists);
    if (!header) continue;
    if (foldSubjectId(other.identity.id) == foldSubjectId(subject)) return header->list;
    if (header->simulated != is_simulated) continue;
    auto& [total_count, group_count] = subject_counts[header->list];
    ++total_count;
    group_count += getSubjectCell(study.subjects, other.label, kGroupColumn) == group ? 1 : 0;
  }
  return std::ranges::min(lists, {}, [&](const std::string& list) { return subject_counts[list]; });
}

}  // namespace gazewright::experiment
