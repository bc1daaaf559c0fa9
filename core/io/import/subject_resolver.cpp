#include "core/io/import/subject_resolver.h"

#include "core/base/text.h"

namespace gazewright::inline core {

SubjectResolver::SubjectResolver(const StudyLayout& study) : index_(study) {
  for (const Subject& subject : index_.getSubjects()) {
    stored_folded_ids_.insert(foldSubjectId(subject.identity.id));
    resolved_by_key_.emplace(subject.identity.key, subject.identity);
  }
}

void SubjectResolver::addSubject(const SubjectIdentity& identity) {
  resolved_by_folded_id_.emplace(foldSubjectId(identity.id), identity);
  resolved_by_key_.emplace(identity.key, identity);
}

SubjectIdentity SubjectResolver::resolveId(const std::string& id) {
  if (const Subject* subject = index_.findById(id)) return subject->identity;
  if (!resolved_by_folded_id_.contains(foldSubjectId(id))) addSubject({id, makeSubjectKey()});
  return resolved_by_folded_id_.at(foldSubjectId(id));
}

SubjectIdentity SubjectResolver::resolveKey(const SubjectIdentity& identity) {
  if (const Subject* subject = index_.findByKey(identity.key)) return subject->identity;
  const auto is_unused = [&](const std::string& id) {
    return !stored_folded_ids_.contains(foldSubjectId(id)) && !resolved_by_folded_id_.contains(foldSubjectId(id));
  };
  if (!resolved_by_key_.contains(identity.key)) addSubject({findUnusedName(identity.id, "-", is_unused), identity.key});
  return resolved_by_key_.at(identity.key);
}

}  // namespace gazewright::inline core
