#include "core/storage/gaze_correction.h"

#include <QCborMap>
#include <QCborValue>
#include <QUuid>

#include "core/storage/sample_codec.h"
#include "core/storage/study_write_lock.h"
#include "core/storage/withdrawals.h"

namespace gazewright::inline core {

// Parsing `session_uuid` with QUuid prevents path traversal by text from a session file.
Path getCorrectionPath(const StudyLayout& study, const std::string& session_uuid, const char* extension) {
  const QUuid uuid(QString::fromStdString(session_uuid));
  return study.getCorrectionsDirectory() / (uuid.toString(QUuid::WithoutBraces).toStdString() + extension);
}

std::optional<GazeCorrection> readGazeCorrection(const StudyLayout& study, const std::string& session_uuid) {
  const Path path = getCorrectionPath(study, session_uuid, ".cbor");
  if (!std::filesystem::exists(path)) return std::nullopt;
  QCborParserError status;
  const QCborMap root = QCborValue::fromCbor(QByteArray::fromStdString(readBytes(path)), &status).toMap();
  const QCborValue gaze = root.value(QLatin1String("gaze"));
  if (status.error != QCborError::NoError || !gaze.isByteArray()) {
    throw Error("{}: the gaze correction is corrupt; delete the file to use the recorded gaze", path.string());
  }
  GazeCorrection correction{root.value(QLatin1String("reason")).toString().toStdString()};
  prefixErrors(path.string() + ": the gaze correction is corrupt; delete the file to use the recorded gaze", [&] {
    decodeInto(correction.gaze, gaze.toByteArray().toStdString());
    if (const QCborValue samples = root.value(QLatin1String("samples")); !samples.isUndefined())
      decodeInto(correction.samples, samples.toByteArray().toStdString());
  });
  return correction;
}

void writeGazeCorrection(const StudyLayout& study, const std::string& session_uuid,
                         const std::optional<GazeCorrection>& correction) {
  const StudyWriteLock lock(study, StudyWriteLock::Migration::Deferred);
  readWithdrawals(study).requireSessionRetained(study, session_uuid);
  if (!correction) {
    if (std::filesystem::exists(getCorrectionPath(study, session_uuid, ".cbor"))) lock.migrate();
    std::filesystem::remove(getCorrectionPath(study, session_uuid, ".cbor"));
    return;
  }
  std::string gaze;
  for (const GazeSample& sample : correction->gaze) appendEncoded(gaze, sample);
  QCborMap root{{"reason", QString::fromStdString(correction->reason)}, {"gaze", QByteArray::fromStdString(gaze)}};
  if (!correction->samples.empty())
    root.insert(QLatin1String("samples"), QByteArray::fromStdString(encodeSampleBlock(correction->samples)));
  lock.migrate();
  writeAtomically(getCorrectionPath(study, session_uuid, ".cbor"), root.toCborValue().toCbor().toStdString());
}

}  // namespace gazewright::inline core
