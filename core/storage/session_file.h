#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/gaze/eye_features.h"
#include "core/gaze/tracker_sample.h"
#include "core/storage/session_codec.h"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace gazewright::inline core {

// The data appended to a session file in one transaction.
struct SessionBatch {
  std::vector<EncodedRecord> records;
  std::vector<TrackerSample> samples;  // In screen pixels, on the session's clock.
  std::vector<FrameFeatures> eyes;     // Empty, or one entry per sample.
  std::vector<TimedMessage> messages;

  [[nodiscard]] bool empty() const { return records.empty() && samples.empty() && messages.empty(); }
};

// The append-only SQLite file of one session. Error messages include its path.
class SessionFile {
 public:
  // `BulkInsert` requires exclusive access. It writes large batches once, whereas `Append` uses a write-ahead log.
  enum class Mode { Read, Append, BulkInsert };

  // Atomically creates a file for `session` in `directory`, and returns its path.
  static Path create(const Path& directory, const SessionRecord& session);

  // Converts a file of an earlier format version in one transaction, and stores `subject_key` in its header. Does not
  // modify a file of the current version.
  static void upgrade(const Path& path, const std::string& subject_key);

  // Mode::Read sees a snapshot taken at construction, even while the session is being recorded, and needs no write
  // access. The other modes require the current format version.
  SessionFile(const Path& path, Mode mode);
  ~SessionFile();

  [[nodiscard]] SessionHeader readHeader() const;
  [[nodiscard]] SessionRecord readSessionRecord() const;
  // Passes the samples to `consume` in consecutive blocks. A corrupt block yields lost samples and a warning.
  void readSampleBlocks(const std::function<void(std::span<const TrackerSample>)>& consume) const;
  [[nodiscard]] std::vector<TrackerSample> readSamples() const;
  [[nodiscard]] std::vector<GazeSample> readGaze(Eye eye = Eye::Mean) const;
  [[nodiscard]] std::vector<FrameFeatures> readEyeFeatures() const;
  // Describes the corrupt data that the read functions have skipped so far.
  [[nodiscard]] const std::vector<std::string>& getWarnings() const { return warnings_; }

  // Writes the snapshot, including the write-ahead log, to the single new file `destination`. Requires Mode::Read.
  void copyTo(const Path& destination) const;

  // Atomic, and durable on return.
  void appendBatch(const SessionBatch& batch);
  // Copies the write-ahead log into the main file. Returns false if a reader's snapshot postpones a part of it.
  [[nodiscard]] bool checkpointLog();

 private:
  void forEachRow(const char* query, const std::function<void(SQLite::Statement&)>& visit) const;
  [[nodiscard]] SessionRecord readRecords(const char* query) const;

  Path path_;
  Mode mode_;
  std::unique_ptr<SQLite::Database> database_;
  int format_version_ = 0;
  bool is_log_missing_ = false;  // The file was not closed, and has been separated from its write-ahead log.
  mutable std::vector<std::string> warnings_;
};

// Returns a header with a new UUID. Throws Error if `subject` is invalid or `sitting` < 1.
[[nodiscard]] SessionHeader makeSessionHeader(const std::string& subject, int sitting, const SessionSource& source);

// Returns the prefix of a session's file name. `subject` is percent-encoded, so any id is safe.
[[nodiscard]] std::string makeSessionStem(const std::string& subject, int sitting);

// Returns the session files in `directory`, in natural sort order.
[[nodiscard]] std::vector<Path> listSessionFiles(const Path& directory);

}  // namespace gazewright::inline core
