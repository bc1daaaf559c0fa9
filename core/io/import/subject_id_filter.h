#pragma once

#include <QString>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace gazewright::inline core {

// Removes a subject's id from one kind of name in their recording, such as trial ids or image names. Stimuli are shared
// between subjects, are exported, and outlive the subject's deletion, so their names must not identify anyone.
//
// An id such as "pq7731" is removed wherever it occurs. A short or common one such as "s1" may occur by coincidence
// (sentence 1), so it is removed only if most names contain it, and never if it is the whole name.
class SubjectIdFilter {
 public:
  struct Id {
    std::string text;
    bool may_name_stimulus = false;  // If true, a name that equals `text` is retained.
  };

  SubjectIdFilter() = default;
  // `names` are all names of this kind in the recording.
  SubjectIdFilter(std::span<const Id> ids, const std::set<std::string>& names);

  // Returns `name` without the ids, in any letter case, and one adjacent separator each. The result may be empty.
  [[nodiscard]] std::string removeIds(const std::string& name) const;

 private:
  struct Pattern {
    QString id;
    bool matches_whole_name = false;

    // Returns the index of the first match in `name`, or -1.
    [[nodiscard]] qsizetype findMatch(const QString& name) const;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace gazewright::inline core
