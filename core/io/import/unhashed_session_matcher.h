#pragma once

#include <string>

#include "core/io/import/import_transaction.h"
#include "core/io/import/recording_identity.h"

namespace gazewright::inline core {

// Returns the stored session of `subject` that has no content hash and the gaze of `recording`, or nullptr. Such a
// session is identified by the bytes of its source file, which differ after compression or decompression.
[[nodiscard]] const SessionRecord* findUnhashedSession(const ImportTransaction& transaction, const std::string& subject,
                                                       const Recording& recording, const RecordingIdentity& identity);

}  // namespace gazewright::inline core
