#include "core/io/export/id_redactor.h"

#include <algorithm>

namespace gazewright::inline core {
namespace {

QString decodeComposed(std::string_view text) {
  return QString::fromUtf8(QByteArrayView(text)).normalized(QString::NormalizationForm_C);
}

// Preserves the length, so that positions in the result are positions in `text`.
QString foldCharacters(QString text) {
  for (QChar& character : text)
    character = character.isLetterOrNumber() || character.isSurrogate() ? character.toCaseFolded() : QChar('_');
  return text;
}

bool hasLetter(QStringView text) {
  return std::ranges::any_of(text, [](QChar character) { return character.isLetter() || character.isSurrogate(); });
}

// Returns whether the `length` characters at `start` in `text` are not part of a longer number or word.
bool isDelimited(QStringView text, qsizetype start, qsizetype length) {
  const bool may_adjoin_letters = length >= 4 && std::ranges::any_of(text.sliced(start, length), [](QChar character) {
                                    return character.isDigit();
                                  });
  const auto is_boundary = [&](qsizetype index) {
    if (index == 0 || index == text.size()) return true;
    if (text[index - 1].isDigit() && text[index].isDigit()) return false;
    const auto has_case = [](QChar character) { return character.isLower() || character.isUpper(); };
    return may_adjoin_letters || !has_case(text[index - 1]) || !has_case(text[index]);
  };
  return is_boundary(start) && is_boundary(start + length);
}

}  // namespace

void IdRedactor::addId(std::string_view id) {
  const QString folded_id = foldCharacters(decodeComposed(id));
  if (folded_id.size() >= (hasLetter(folded_id) ? 3 : 5)) insertFoldedId(folded_id);
}

std::string IdRedactor::redactText(const std::string& text) const { return replaceIds(text, "subject"); }

std::string IdRedactor::redactText(const std::string& text, const SubjectAlias& owner) const {
  const QString id = decodeComposed(owner.id);
  return redactText(id.size() >= (hasLetter(id) ? 2 : 3) ? replaceId(text, owner) : text);
}

std::string IdRedactor::replaceId(const std::string& text, const SubjectAlias& alias) {
  IdRedactor redactor;
  if (!alias.id.empty()) redactor.insertFoldedId(foldCharacters(decodeComposed(alias.id)));
  return redactor.replaceIds(text, alias.pseudonym);
}

void IdRedactor::insertFoldedId(const QString& folded_id) {
  folded_ids_.insert(folded_id);
  id_lengths_.insert(folded_id.size());
}

std::string IdRedactor::replaceIds(const std::string& text, const std::string& replacement) const {
  if (folded_ids_.empty()) return text;
  const QString original = decodeComposed(text);
  const QString folded = foldCharacters(original);
  QString redacted;
  bool has_match = false;
  for (qsizetype start = 0; start < folded.size();) {
    const auto match_length = std::ranges::find_if(id_lengths_, [&](qsizetype length) {
      return start + length <= folded.size() &&
             folded_ids_.contains(QString::fromRawData(folded.data() + start, length)) &&
             isDelimited(folded, start, length);
    });
    if (match_length == id_lengths_.end()) {
      redacted += original[start++];
    } else {
      redacted += QString::fromStdString(replacement);
      start += *match_length;
      has_match = true;
    }
  }
  return has_match ? redacted.toStdString() : text;
}

}  // namespace gazewright::inline core
