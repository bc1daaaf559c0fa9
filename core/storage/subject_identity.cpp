#include "core/storage/subject_identity.h"

#include <QCryptographicHash>
#include <QString>
#include <QUuid>

#include "core/base/text.h"

namespace gazewright::inline core {
namespace {

// `purpose` makes the digests of one text for different uses independent.
QByteArray computeIdentityDigest(std::string_view purpose, std::string_view text) {
  return QCryptographicHash::hash(QByteArray::fromStdString(std::string(purpose).append(text)),
                                  QCryptographicHash::Sha256);
}

}  // namespace

std::string foldSubjectId(std::string_view id) { return foldIdentifier(id); }

std::string makeSubjectKey() { return QUuid::createUuid().toString(QUuid::Id128).toStdString(); }

std::string deriveSubjectKey(std::string_view session_uuid) {
  return computeIdentityDigest("key:", session_uuid).left(16).toHex().toStdString();
}

std::string makePseudonym(std::string_view subject_key) {
  // Without vowels or digits, a pseudonym is never a word, and no program reads it as a number.
  constexpr std::string_view kAlphabet = "bcdfghjklmnpqrstvwxz";
  constexpr qsizetype kLength = 10;
  std::string pseudonym;
  for (const char byte : computeIdentityDigest("pseudonym:", subject_key).left(kLength))
    pseudonym += kAlphabet[static_cast<unsigned char>(byte) % kAlphabet.size()];
  return pseudonym;
}

}  // namespace gazewright::inline core
