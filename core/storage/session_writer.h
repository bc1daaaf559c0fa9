#pragma once

#include <mutex>
#include <optional>
#include <thread>

#include "core/storage/session_file.h"

namespace gazewright::inline core {

// Writes to a session file from a background thread every 100 ms, so that the caller never blocks on disk I/O. Batches
// that fail are retained and retried. Each record is also checkpointed, so the main file alone has every finished
// trial.
class SessionWriter {
 public:
  explicit SessionWriter(const Path& path);
  ~SessionWriter();

  void add(EncodedRecord record);
  void add(TimedMessage message);
  void add(const TrackerSample& sample, const std::optional<FrameFeatures>& eye);
  // Stores `sample` as the channel of an unspecified eye.
  void add(const GazeSample& sample, const std::optional<FrameFeatures>& eye);

  // Blocks until all added data is on disk. Returns false if the write fails.
  [[nodiscard]] bool flushToDisk();
  // Returns the operator's error message if the latest write failed. Never blocks on disk I/O.
  [[nodiscard]] std::optional<std::string> getLastError();

 private:
  void writePending();

  SessionFile file_;
  std::mutex write_mutex_;  // Guards `file_`, `unwritten_` and `is_checkpoint_due_`.
  std::vector<SessionBatch> unwritten_;
  bool is_checkpoint_due_ = false;
  std::mutex mutex_;  // Guards `pending_` and `last_error_`.
  SessionBatch pending_;
  std::optional<std::string> last_error_;
  std::jthread thread_;
};

}  // namespace gazewright::inline core
