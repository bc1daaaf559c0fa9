#include "core/base/files.h"

#include <xxhash.h>

#include <QFile>
#include <QSaveFile>
#include <QStringDecoder>
#include <format>
#include <memory>

#include "core/base/error.h"

namespace gazewright::inline core {

std::string readBytes(const Path& path) {
  constexpr qint64 kMaxBytes = 2'000'000'000;
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) throw Error("{}: {}", path.string(), file.errorString().toStdString());
  if (file.size() > kMaxBytes) {
    throw Error("{}: file size is {} bytes, expected at most 2 GB", path.string(), file.size());
  }
  std::string bytes = file.readAll().toStdString();
  if (file.error() != QFile::NoError) throw Error("{}: {}", path.string(), file.errorString().toStdString());
  return bytes;
}

std::string readText(const Path& path) {
  const std::string bytes = readBytes(path);
  QStringDecoder decoder(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8));
  const QString text = decoder(bytes);
  if (decoder.hasError()) {
    const qsizetype line_number = text.left(text.indexOf(QChar::ReplacementCharacter)).count('\n') + 1;
    throw Error("{}, line {}: the text is not UTF-8; save the file with that encoding", path.string(), line_number);
  }
  return text.toStdString();
}

void writeAtomically(const Path& path, std::string_view bytes) {
  streamAtomically(path, [&](const ByteSink& write) { write(bytes); });
}

void streamAtomically(const Path& path, const std::function<void(const ByteSink&)>& produce_chunks) {
  std::error_code ignored_error;  // open() reports the failure.
  std::filesystem::create_directories(path.parent_path(), ignored_error);
  QSaveFile file(QString::fromStdString(path.string()));
  const auto check_write = [&](bool succeeded) {
    if (!succeeded) throw Error("{}: cannot be written: {}", path.string(), file.errorString().toStdString());
  };
  check_write(file.open(QIODevice::WriteOnly));
  produce_chunks(
      [&](std::string_view bytes) { check_write(file.write(bytes.data(), bytes.size()) == std::ssize(bytes)); });
  // QSaveFile::commit() in Qt 6.4 ignores a failed flush, and would replace the old file with an empty one.
  check_write(file.flush() && file.commit());
}

std::string computeFileHash(const Path& path) {
  QFile file(path);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  for (bool has_data = file.open(QIODevice::ReadOnly); has_data;) {
    const QByteArray bytes = file.read(1 << 18);
    XXH3_128bits_update(state.get(), bytes.data(), bytes.size());
    has_data = !bytes.isEmpty();
  }
  if (file.error() != QFile::NoError) throw Error("{}: {}", path.string(), file.errorString().toStdString());
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return std::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace gazewright::inline core
