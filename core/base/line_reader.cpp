#include "core/base/line_reader.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <system_error>
#include <utility>

#include "core/base/error.h"

namespace gazewright::inline core {
namespace {

constexpr unsigned kChunkBytes = 1 << 16;

}  // namespace

LineReader::LineReader(const Path& path, Progress progress)
    : path_(path), progress_(std::move(progress)), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw Error("{}: {}", path.string(), std::generic_category().message(errno));
  std::error_code ignored_error;  // A pipe has no size.
  file_size_bytes_ = static_cast<double>(std::filesystem::file_size(path, ignored_error));
}

void LineReader::detectEncoding() {
  auto encoding = QStringDecoder::encodingForData(buffer_);
  if (encoding == QStringDecoder::Utf8) {
    buffer_.erase(0, 3);
    return;
  }
  // Without a byte-order mark, detect UTF-16 by the zero byte in each of the first two code units.
  if (!encoding && buffer_.size() >= 4) {
    const auto has_alternating_zeros = [&](int offset) {
      return !buffer_[offset] && !buffer_[offset + 2] && buffer_[1 - offset];
    };
    if (has_alternating_zeros(1)) encoding = QStringDecoder::Utf16LE;
    if (has_alternating_zeros(0)) encoding = QStringDecoder::Utf16BE;
  }
  if (encoding) decoder_.emplace(*encoding);
}

bool LineReader::fillBuffer() {
  buffer_.erase(0, std::exchange(read_offset_, 0));
  const std::size_t retained_bytes = buffer_.size();
  if (retained_bytes > kMaxLineBytes) {
    throw Error("{}, line {}: the line is longer than the limit of 16 MB", path_.string(), line_number_ + 1);
  }
  buffer_.resize(retained_bytes + kChunkBytes);
  const int read_bytes = gzread(file_.get(), buffer_.data() + retained_bytes, kChunkBytes);
  int status = Z_OK;
  const char* error_message = gzerror(file_.get(), &status);
  if (read_bytes < 0) throw Error("{}", error_message);  // zlib's message starts with the path.
  is_gzip_truncated_ = is_gzip_truncated_ || status == Z_BUF_ERROR;
  buffer_.resize(retained_bytes + read_bytes);
  if (!has_read_first_chunk_) detectEncoding();
  if (decoder_) {
    const QString text = decoder_->decode(QByteArrayView(buffer_).sliced(static_cast<qsizetype>(retained_bytes)));
    buffer_.replace(retained_bytes, std::string::npos, text.toStdString());
  }
  if (!std::exchange(has_read_first_chunk_, true) && buffer_.find('\n') == std::string::npos &&
      buffer_.find('\r') < buffer_.size()) {
    line_terminator_ = '\r';
  }
  progress_.reportFraction(std::min(1.0, static_cast<double>(gzoffset(file_.get())) / std::max(1.0, file_size_bytes_)));
  return read_bytes > 0;
}

std::optional<std::string_view> LineReader::readLine() {
  std::size_t end = std::string_view(buffer_).find(line_terminator_, read_offset_);
  while (end == std::string_view::npos) {
    const std::size_t searched_bytes = buffer_.size() - read_offset_;
    if (!fillBuffer()) {
      if (buffer_.empty()) return std::nullopt;
      is_line_unterminated_ = true;
      buffer_ += line_terminator_;
    }
    end = buffer_.find(line_terminator_, std::min(searched_bytes, buffer_.size()));
  }
  std::string_view line(buffer_.data() + read_offset_, end - read_offset_);
  read_offset_ = end + 1;
  ++line_number_;
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string LineReader::formatLocation() const { return std::format("{}, line {}", path_.string(), line_number_); }

std::string convertToUtf8(std::string_view text) {
  if (QByteArrayView(text).isValidUtf8()) return std::string(text);
  return QString::fromLatin1(QByteArrayView(text)).toStdString();
}

}  // namespace gazewright::inline core
