#pragma once

#include <map>
#include <set>
#include <string>

#include "core/storage/subjects.h"

namespace gazewright::inline core {

// Assigns imported sessions to the subjects of a study, including those that the same import has added.
class SubjectResolver {
 public:
  explicit SubjectResolver(const StudyLayout& study);

  [[nodiscard]] const SubjectIndex& getIndex() const { return index_; }

  // Returns the subject with any spelling of `id`, or else a new one. Throws Error if several subjects match.
  [[nodiscard]] SubjectIdentity resolveId(const std::string& id);
  // Returns the subject with `identity.key`, or else a new one, whose id has a numeric suffix if another subject has
  // `identity.id`.
  [[nodiscard]] SubjectIdentity resolveKey(const SubjectIdentity& identity);

 private:
  void addSubject(const SubjectIdentity& identity);

  SubjectIndex index_;
  std::set<std::string> stored_folded_ids_;
  std::map<std::string, SubjectIdentity> resolved_by_folded_id_;
  std::map<std::string, SubjectIdentity> resolved_by_key_;
};

}  // namespace gazewright::inline core
