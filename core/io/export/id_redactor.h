#pragma once

#include <QSet>
#include <QString>
#include <set>
#include <string>
#include <string_view>

namespace gazewright::inline core {

// A subject's id, and the text that replaces it.
struct SubjectAlias {
  std::string id;
  std::string pseudonym;
};

// Removes subject ids from text. Matching ignores letter case, Unicode form and the kind of separator. An id does not
// match within a longer number, nor within a longer word unless it has a digit and at least 4 characters.
class IdRedactor {
 public:
  // Has no effect if `id` could be ordinary text: it needs a letter and 3 characters, or else 5 digits.
  void addId(std::string_view id);

  // Replaces each added id with "subject". A pseudonym would link the id to a person wherever the text is known.
  [[nodiscard]] std::string redactText(const std::string& text) const;
  // For text that belongs to `owner` alone. First replaces the owner's id with the pseudonym, unless the id is a single
  // character or a number below 3 digits.
  [[nodiscard]] std::string redactText(const std::string& text, const SubjectAlias& owner) const;

  // Replaces the id of `alias`, however short it is.
  [[nodiscard]] static std::string replaceId(const std::string& text, const SubjectAlias& alias);

 private:
  void insertFoldedId(const QString& folded_id);
  [[nodiscard]] std::string replaceIds(const std::string& text, const std::string& replacement) const;

  QSet<QString> folded_ids_;
  std::set<qsizetype, std::greater<>> id_lengths_;
};

}  // namespace gazewright::inline core
