#include "core/io/import/subject_id_filter.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/storage/subject_identity.h"

namespace gazewright::inline core {
namespace {

constexpr qsizetype kMinEmbeddedIdLength = 4;  // A shorter id must be a token of its own.
constexpr qsizetype kMinDistinctiveWordLength = 8;

bool hasLetter(const QString& text) {
  return std::ranges::any_of(text, [](QChar character) { return character.isLetter(); });
}

bool isDistinctiveId(const QString& id) {
  const bool has_digit = std::ranges::any_of(id, [](QChar character) { return character.isDigit(); });
  return id.size() >= (has_digit && hasLetter(id) ? kMinEmbeddedIdLength : kMinDistinctiveWordLength);
}

// Returns whether `index` is between two letters or two digits of `text`.
bool isInsideToken(const QString& text, qsizetype index) {
  if (index == 0 || index == text.size()) return false;
  return (text[index - 1].isLetter() && text[index].isLetter()) || (text[index - 1].isDigit() && text[index].isDigit());
}

}  // namespace

qsizetype SubjectIdFilter::Pattern::findMatch(const QString& name) const {
  if (name.size() == id.size() && !matches_whole_name) return -1;
  qsizetype index = name.indexOf(id, 0, Qt::CaseInsensitive);
  while (index >= 0 && id.size() < kMinEmbeddedIdLength &&
         (isInsideToken(name, index) || isInsideToken(name, index + id.size()))) {
    index = name.indexOf(id, index + 1, Qt::CaseInsensitive);
  }
  return index;
}

SubjectIdFilter::SubjectIdFilter(std::span<const Id> ids, const std::set<std::string>& names) {
  for (const Id& id : ids) {
    for (const std::string& spelling : std::set{id.text, foldSubjectId(id.text)}) {
      const QString text = QString::fromStdString(spelling).normalized(QString::NormalizationForm_C);
      // One character or two digits identify nobody, and are common in names such as "block_2".
      if (text.size() < (hasLetter(text) ? 2 : 3)) continue;
      Pattern pattern{text, isDistinctiveId(text) && !id.may_name_stimulus};
      const auto match_count = std::ranges::count_if(names, [&](const std::string& name) {
        return pattern.findMatch(QString::fromStdString(name).normalized(QString::NormalizationForm_C)) >= 0;
      });
      if (isDistinctiveId(text) ? match_count > 0 : 2 * match_count > std::ssize(names))
        patterns_.push_back(std::move(pattern));
    }
  }
  std::ranges::stable_sort(patterns_, std::greater(), [](const Pattern& pattern) { return pattern.id.size(); });
}

std::string SubjectIdFilter::removeIds(const std::string& name) const {
  if (patterns_.empty()) return name;
  QString text = QString::fromStdString(name).normalized(QString::NormalizationForm_C);
  const qsizetype original_length = text.size();
  for (const Pattern& pattern : patterns_) {
    for (qsizetype index = pattern.findMatch(text); index >= 0; index = pattern.findMatch(text)) {
      text.remove(index, pattern.id.size());
      if (index < text.size() && !text[index].isLetterOrNumber()) {
        text.remove(index, 1);
      } else if (index > 0 && index == text.size() && !text[index - 1].isLetterOrNumber()) {
        text.chop(1);
      }
    }
  }
  return text.size() == original_length ? name : text.toStdString();
}

}  // namespace gazewright::inline core
