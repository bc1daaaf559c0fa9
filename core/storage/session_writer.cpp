#include "core/storage/session_writer.h"

#include <condition_variable>
#include <format>
#include <utility>

namespace gazewright::inline core {
namespace {

constexpr std::chrono::milliseconds kWriteInterval{100};

}  // namespace

SessionWriter::SessionWriter(const Path& path)
    : file_(path, SessionFile::Mode::Append), thread_([this](const std::stop_token& stop_token) {
        std::mutex timer_mutex;
        std::condition_variable_any timer;
        std::unique_lock lock(timer_mutex);
        while (!stop_token.stop_requested()) {
          timer.wait_for(lock, stop_token, kWriteInterval, [] { return false; });
          writePending();
        }
      }) {}

SessionWriter::~SessionWriter() {
  thread_.request_stop();
  thread_.join();
  writePending();
}

void SessionWriter::add(EncodedRecord record) {
  const std::scoped_lock lock(mutex_);
  pending_.records.push_back(std::move(record));
}

void SessionWriter::add(TimedMessage message) {
  const std::scoped_lock lock(mutex_);
  pending_.messages.push_back(std::move(message));
}

void SessionWriter::add(const TrackerSample& sample, const std::optional<FrameFeatures>& eye) {
  const std::scoped_lock lock(mutex_);
  pending_.samples.push_back(sample);
  if (eye) pending_.eyes.push_back(*eye);
}

void SessionWriter::add(const GazeSample& sample, const std::optional<FrameFeatures>& eye) {
  add(TrackerSample::fromGaze(sample), eye);
}

void SessionWriter::writePending() {
  const std::scoped_lock write_lock(write_mutex_);
  if (const std::scoped_lock lock(mutex_); !pending_.empty()) unwritten_.push_back(std::exchange(pending_, {}));
  std::optional<std::string> error_message;
  try {
    for (; !unwritten_.empty(); unwritten_.erase(unwritten_.begin())) {
      file_.appendBatch(unwritten_.front());
      is_checkpoint_due_ = is_checkpoint_due_ || !unwritten_.front().records.empty();
    }
    if (is_checkpoint_due_) is_checkpoint_due_ = !file_.checkpointLog();
  } catch (const Error& error) {
    error_message = std::format("The recording cannot be written ({}). Free some space on the disk.", error.what());
  }
  const std::scoped_lock lock(mutex_);
  last_error_ = error_message;
}

bool SessionWriter::flushToDisk() {
  writePending();
  return !getLastError();
}

std::optional<std::string> SessionWriter::getLastError() {
  const std::scoped_lock lock(mutex_);
  return last_error_;
}

}  // namespace gazewright::inline core
