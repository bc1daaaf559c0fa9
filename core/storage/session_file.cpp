#include "core/storage/session_file.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <QByteArray>
#include <QUuid>
#include <QtEndian>
#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>
#include <limits>
#include <map>
#include <utility>

#include "core/base/containers.h"
#include "core/gaze/gaze_selector.h"
#include "core/storage/sample_codec.h"
#include "core/storage/settings_codec.h"

namespace gazewright::inline core {
namespace {

constexpr int kBusyTimeoutMs = 5000;
constexpr std::size_t kMaxBlockSamples = 1024;  // Limits the loss from one corrupt block.
constexpr const char* kRecordSchema =
    "CREATE TABLE records (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, position INTEGER NOT NULL, json TEXT NOT NULL);";
constexpr const char* kSampleSchema =
    "CREATE TABLE messages (id INTEGER PRIMARY KEY, time_ms REAL NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL);"
    "CREATE TABLE sample_blocks (id INTEGER PRIMARY KEY, first_ms REAL, last_ms REAL, sample_count INTEGER NOT NULL, "
    "checksum INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE TABLE eye_blocks (id INTEGER PRIMARY KEY, sample_count INTEGER NOT NULL, checksum INTEGER NOT NULL, "
    "data BLOB NOT NULL);";

// A checkpoint writes pages in ascending order, so an interrupted one would leave tables that refer to pages beyond the
// end of the file. This copies those pages first. SQLite reads them from the log until it has copied them itself.
void copyNewPagesFromLog(SQLite::Database& database, const Path& path) {
  constexpr std::size_t kLogHeaderBytes = 32;
  constexpr std::size_t kFrameHeaderBytes = 24;  // It starts with the 1-based page number.
  const int page_bytes = database.execAndGet("PRAGMA page_size").getInt();
  // Closing a second descriptor of the main file would release SQLite's locks.
  sqlite3_file* file = nullptr;
  sqlite3_int64 file_bytes = 0;
  if (sqlite3_file_control(database.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)) !=
          SQLITE_OK ||
      file->pMethods->xFileSize(file, &file_bytes) != SQLITE_OK) {
    return;
  }
  std::ifstream log(path.string() + "-wal", std::ios::binary);
  log.seekg(kLogHeaderBytes);
  for (std::string frame(kFrameHeaderBytes + page_bytes, '\0'); log.read(frame.data(), std::ssize(frame));) {
    const sqlite3_int64 offset = (sqlite3_int64{qFromBigEndian<quint32>(frame.data())} - 1) * page_bytes;
    // The checkpoint reports a failure to write.
    if (offset >= file_bytes) file->pMethods->xWrite(file, &frame[kFrameHeaderBytes], page_bytes, offset);
  }
}

void executeStatement(SQLite::Statement& statement, const auto&... values) {
  [[maybe_unused]] int index = 0;
  (statement.bind(++index, values), ...);
  statement.exec();
  statement.reset();
}

// Binds the last three parameters of `statement`.
void insertBlock(SQLite::Statement& statement, std::size_t sample_count, const std::string& block) {
  const int parameter_count = statement.getBindParameterCount();
  statement.bind(parameter_count - 2, static_cast<std::int64_t>(sample_count));
  statement.bind(parameter_count - 1, computeBlockChecksum(block));
  statement.bindNoCopy(parameter_count, block.data(), static_cast<int>(block.size()));
  executeStatement(statement);
}

void insertBatch(SQLite::Database& database, const SessionBatch& batch) {
  SQLite::Statement insert_record(database, "INSERT INTO records VALUES (NULL, ?, ?, ?)");
  for (const EncodedRecord& record : batch.records)
    executeStatement(insert_record, record.kind, static_cast<int>(record.index), record.json);
  SQLite::Statement insert_message(database, "INSERT INTO messages VALUES (NULL, ?, ?, ?)");
  for (const TimedMessage& message : batch.messages)
    executeStatement(insert_message, message.time_ms, std::string(kMessageKinds[message.kind]), message.text);
  SQLite::Statement insert_samples(database, "INSERT INTO sample_blocks VALUES (NULL, ?, ?, ?, ?, ?)");
  for (const auto samples : batch.samples | std::views::chunk(kMaxBlockSamples)) {
    insert_samples.bind(1, samples.front().time_ms);
    insert_samples.bind(2, samples.back().time_ms);
    insertBlock(insert_samples, samples.size(), encodeSampleBlock(samples));
  }
  SQLite::Statement insert_eyes(database, "INSERT INTO eye_blocks VALUES (NULL, ?, ?, ?)");
  for (const auto eyes : batch.eyes | std::views::chunk(kMaxBlockSamples)) {
    std::string block;
    for (const FrameFeatures& eye : eyes) appendEncoded(block, eye);
    insertBlock(insert_eyes, eyes.size(), block);
  }
}

// The result is valid until the statement advances.
std::string_view getBlock(const SQLite::Statement& row) {
  const SQLite::Column column = row.getColumn("data");
  const auto* bytes = static_cast<const char*>(column.getBlob());
  return {bytes, static_cast<std::size_t>(column.getBytes())};
}

bool hasValidChecksum(const SQLite::Statement& row) {
  return row.getColumn("checksum").getInt64() == computeBlockChecksum(getBlock(row));
}

std::size_t getBlockSampleCount(const SQLite::Statement& row) {
  return std::clamp<std::int64_t>(row.getColumn("sample_count").getInt64(), 0, kMaxBlockSamples);
}

// Returns evenly spaced lost samples over the time range of a corrupt block, none of them before `min_time_ms`.
std::vector<TrackerSample> makeLostSamples(const SQLite::Statement& row, double min_time_ms) {
  const double first_ms = std::max(min_time_ms, row.getColumn("first_ms").getDouble());
  const double last_ms = std::max(first_ms, row.getColumn("last_ms").getDouble());
  std::vector<TrackerSample> samples(getBlockSampleCount(row));
  const double step_count = std::max(1.0, static_cast<double>(samples.size()) - 1);
  for (const auto& [index, sample] : std::views::enumerate(samples))
    sample.time_ms = std::lerp(first_ms, last_ms, static_cast<double>(index) / step_count);
  return samples;
}

bool hasCompanionFile(const Path& path, const char* suffix) { return std::filesystem::exists(path.string() + suffix); }

// Byte 18 of an SQLite file is 2 while the file is in write-ahead mode.
bool isInWriteAheadMode(const Path& path) { return std::ifstream(path, std::ios::binary).seekg(18).get() == 2; }

std::unique_ptr<SQLite::Database> openSnapshot(const Path& path, int flags, std::string_view uri_query,
                                               const char* pragmas) {
  const QByteArray encoded_path =
      QByteArray::fromStdString(std::filesystem::absolute(path).string()).toPercentEncoding("/");
  auto database = std::make_unique<SQLite::Database>(std::format("file://{}?{}", encoded_path.toStdString(), uri_query),
                                                     flags | SQLite::OPEN_URI, kBusyTimeoutMs);
  database->exec(std::format("{} PRAGMA query_only = ON; BEGIN; PRAGMA user_version", pragmas));
  return database;
}

std::unique_ptr<SQLite::Database> openForReading(const Path& path, bool is_log_missing) {
  // `immutable` creates no companion files. `writable_schema` accepts a file that is shorter than its header states,
  // as after an interrupted checkpoint.
  if (is_log_missing) return openSnapshot(path, SQLite::OPEN_READONLY, "immutable=1", "PRAGMA writable_schema = ON;");
  // SQLite needs write access to roll back an interrupted transaction.
  if (hasCompanionFile(path, "-journal")) return openSnapshot(path, SQLite::OPEN_READWRITE, "", "");
  try {
    return openSnapshot(path, SQLite::OPEN_READONLY, "", "");
  } catch (const SQLite::Exception&) {
    if (!hasCompanionFile(path, "-wal") || hasCompanionFile(path, "-shm")) throw;
    // No process has the file open, and the index of the log cannot be created, so it is built in memory.
    return openSnapshot(path, SQLite::OPEN_READONLY, "vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE;");
  }
}

}  // namespace

SessionHeader makeSessionHeader(const std::string& subject, int sitting, const SessionSource& source) {
  validateSubjectId(subject, "the subject's id");
  requireOption(sitting >= 1, "the sitting", sitting, "must be 1 or more");
  return {QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString(), subject, sitting, source};
}

std::string makeSessionStem(const std::string& subject, int sitting) {
  return std::format("{}_{}", QByteArray::fromStdString(subject).toPercentEncoding({}, ".").toStdString(), sitting);
}

std::vector<Path> listSessionFiles(const Path& directory) {
  std::vector<Path> files;
  if (!std::filesystem::exists(directory)) return files;
  for (const Path& path : std::filesystem::directory_iterator(directory)) {
    if (path.extension() == ".sqlite" && !path.filename().string().starts_with('.')) files.push_back(path);
  }
  std::ranges::sort(files, isNaturalLess, [](const Path& path) { return path.string(); });
  return files;
}

Path SessionFile::create(const Path& directory, const SessionRecord& session) {
  // The file name includes a UUID prefix, so that merging two copies of a study never overwrites a recording.
  const SessionHeader& header = session.header;
  const Path file_name =
      std::format("{}_{}.sqlite", makeSessionStem(header.subject, header.sitting), header.uuid.substr(0, 8));
  prefixErrors<std::exception>(directory / file_name, [&] { std::filesystem::create_directories(directory); });
  StagingDirectory staging(directory);
  prefixErrors<std::exception>(directory / file_name, [&] {
    SQLite::Database database(staging.getPath() / file_name, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    SQLite::Transaction transaction(database);
    database.exec(std::format("PRAGMA user_version = {}; {} {}", kFormatVersion, kRecordSchema, kSampleSchema));
    insertBatch(database, {.records = encodeRecords(session), .messages = session.messages});
    transaction.commit();
  });
  staging.commit();
  return directory / file_name;
}

void SessionFile::upgrade(const Path& path, const std::string& subject_key) {
  SessionBatch batch;
  {
    const SessionFile file(path, Mode::Read);
    if (file.format_version_ == kFormatVersion) return;
    SessionRecord session = file.readSessionRecord();
    session.header.subject_key = subject_key;
    batch = {encodeRecords(session), file.readSamples(), file.readEyeFeatures()};
  }
  prefixErrors<std::exception>(path, [&] {
    SQLite::Database database(path, SQLite::OPEN_READWRITE, kBusyTimeoutMs);
    SQLite::Transaction transaction(database);
    database.exec(
        std::format("DELETE FROM records; DROP TABLE gaze_blocks; DROP TABLE eye_blocks; {} PRAGMA user_version = {}",
                    kSampleSchema, kFormatVersion));
    insertBatch(database, batch);
    transaction.commit();
  });
}

SessionFile::SessionFile(const Path& path, Mode mode) : path_(path), mode_(mode) {
  prefixErrors<std::exception>(path_, [&] {
    // isInWriteAheadMode comes last: closing a descriptor releases the POSIX locks of a writer in this process.
    is_log_missing_ = mode == Mode::Read && !hasCompanionFile(path, "-wal") && !hasCompanionFile(path, "-journal") &&
                      isInWriteAheadMode(path);
    database_ = mode == Mode::Read ? openForReading(path, is_log_missing_)
                                   : std::make_unique<SQLite::Database>(path, SQLite::OPEN_READWRITE, kBusyTimeoutMs);
    format_version_ = database_->execAndGet("PRAGMA user_version").getInt();
  });
  requireSupportedVersion(format_version_, path.string());
  if (mode != Mode::Read && format_version_ != kFormatVersion)
    throw Error("{}: format version is {}, but appending requires {}", path.string(), format_version_, kFormatVersion);
  if (mode == Mode::Append) {
    prefixErrors<std::exception>(path_,
                                 [&] { database_->exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"); });
  }
}

SessionFile::~SessionFile() {
  if (mode_ != Mode::Append) return;
  // The checkpoint waits for readers of older snapshots. If a reader remains, the file stays in write-ahead mode.
  database_->tryExec("PRAGMA wal_checkpoint(TRUNCATE)");
  database_->tryExec("PRAGMA journal_mode = DELETE");
}

void SessionFile::forEachRow(const char* query, const std::function<void(SQLite::Statement&)>& visit) const {
  prefixErrors<std::exception>(path_, [&] {
    try {
      for (SQLite::Statement rows(*database_, query); rows.executeStep();) visit(rows);
    } catch (const SQLite::Exception& error) {
      // After an interrupted checkpoint, a table may refer to pages that only the log has. The rows before them are
      // valid.
      if (!is_log_missing_ || error.getErrorCode() != SQLITE_CORRUPT) throw;
      appendIfAbsent(warnings_, std::format("{}: the end of the recording is missing; it is in the file {}-wal",
                                            path_.string(), path_.filename().string()));
    }
  });
}

SessionRecord SessionFile::readRecords(const char* query) const {
  std::map<std::pair<std::string, std::size_t>, std::string> latest_json;
  forEachRow(query, [&](SQLite::Statement& row) {
    latest_json[{row.getColumn(0).getString(), row.getColumn(1).getUInt()}] = row.getColumn(2).getString();
  });
  std::vector<EncodedRecord> records;
  records.reserve(latest_json.size());
  for (auto& [key, json] : latest_json) records.push_back({key.first, key.second, std::move(json)});
  return prefixErrors<std::exception>(path_, [&] {
    SessionRecord session = decodeRecords(records, format_version_);
    if (session.header.uuid.empty()) throw Error("the session header is missing");
    if (session.trials.size() > session.header.plan.size()) {
      throw Error("the trial count is {}, but the plan has only {}", session.trials.size(), session.header.plan.size());
    }
    return session;
  });
}

SessionHeader SessionFile::readHeader() const {
  return readRecords("SELECT kind, position, json FROM records WHERE kind = 'session' ORDER BY id").header;
}

SessionRecord SessionFile::readSessionRecord() const {
  SessionRecord session = readRecords("SELECT kind, position, json FROM records ORDER BY id");
  if (format_version_ == 1) return session;
  forEachRow("SELECT time_ms, text, kind FROM messages ORDER BY id", [&](SQLite::Statement& row) {
    session.messages.push_back({row.getColumn(0).getDouble(), row.getColumn(1).getString(),
                                kMessageKinds.parse(row.getColumn(2).getText(), "the kind of a message")});
  });
  return session;
}

void SessionFile::readSampleBlocks(const std::function<void(std::span<const TrackerSample>)>& consume) const {
  std::vector<TrackerSample> samples;
  if (format_version_ == 1) {
    // Version 1 stored only the eye that the header names.
    const Eye channel = readHeader().eye.value_or(Eye::Mean);
    std::vector<GazeSample> gaze;
    forEachRow("SELECT data FROM gaze_blocks ORDER BY id", [&](SQLite::Statement& row) {
      gaze.clear();
      samples.clear();
      decodeInto(gaze, getBlock(row));
      for (const GazeSample& sample : gaze) samples.push_back(TrackerSample::fromGaze(sample, channel));
      consume(samples);
    });
    return;
  }
  double previous_time_ms = std::numeric_limits<double>::lowest();
  std::size_t corrupt_block_count = 0;
  double first_corrupt_ms = 0;
  std::size_t lost_sample_count = 0;
  forEachRow("SELECT * FROM sample_blocks ORDER BY id", [&](SQLite::Statement& row) {
    if (hasValidChecksum(row)) {
      samples.clear();
      decodeInto(samples, getBlock(row));
    } else {
      samples = makeLostSamples(row, previous_time_ms);
      if (corrupt_block_count++ == 0) first_corrupt_ms = row.getColumn("first_ms").getDouble();
      lost_sample_count += samples.size();
    }
    if (!samples.empty()) previous_time_ms = samples.back().time_ms;
    consume(samples);
  });
  if (corrupt_block_count == 0) return;
  appendIfAbsent(warnings_, std::format("{}: checksum mismatch in {}, the first at {:.0f} ms; {} marked as lost",
                                        path_.string(), formatCount(corrupt_block_count, "sample block"),
                                        first_corrupt_ms, formatCount(lost_sample_count, "sample")));
}

std::vector<TrackerSample> SessionFile::readSamples() const {
  std::vector<TrackerSample> samples;
  readSampleBlocks([&](std::span<const TrackerSample> block) { samples.append_range(block); });
  return samples;
}

std::vector<GazeSample> SessionFile::readGaze(Eye eye) const {
  GazeSelector selector(eye);
  readSampleBlocks([&](std::span<const TrackerSample> block) { selector.addSamples(block); });
  return std::move(selector).takeGaze();
}

std::vector<FrameFeatures> SessionFile::readEyeFeatures() const {
  std::vector<FrameFeatures> eyes;
  forEachRow("SELECT * FROM eye_blocks ORDER BY id", [&](SQLite::Statement& row) {
    if (format_version_ == 1 || hasValidChecksum(row)) return decodeInto(eyes, getBlock(row));
    eyes.resize(eyes.size() + getBlockSampleCount(row));
    appendIfAbsent(warnings_, path_.string() + ": checksum mismatch in an eye block; its frames have no pupil");
  });
  return eyes;
}

void SessionFile::copyTo(const Path& destination) const {
  prefixErrors<std::exception>(destination, [&] {
    std::filesystem::create_directories(std::filesystem::absolute(destination).parent_path());
    // A backup would reject the incomplete pages of an interrupted checkpoint.
    if (is_log_missing_) return writeAtomically(destination, readBytes(path_));
    SQLite::Database copy(destination, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    SQLite::Backup(copy, *database_).executeStep();
    copy.exec("PRAGMA journal_mode = DELETE");
  });
}

void SessionFile::appendBatch(const SessionBatch& batch) {
  prefixErrors<std::exception>(path_, [&] {
    SQLite::Transaction transaction(*database_);
    insertBatch(*database_, batch);
    transaction.commit();
  });
}

bool SessionFile::checkpointLog() {
  return prefixErrors<std::exception>(path_, [&] {
    copyNewPagesFromLog(*database_, path_);
    // The columns are a busy flag, the number of frames in the log, and the number of those that have been copied.
    SQLite::Statement result(*database_, "PRAGMA wal_checkpoint(PASSIVE)");
    return result.executeStep() && result.getColumn(0).getInt() == 0 &&
           result.getColumn(1).getInt() == result.getColumn(2).getInt();
  });
}

}  // namespace gazewright::inline core
