#include "core/io/readers/byte_reader.h"

#include <zlib.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/file_descriptor.h"

namespace gazewright::inline core {

ByteReader::ByteReader(const Path& path, Progress progress)
    : progress_(std::move(progress)), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw Error("{}: {}", path.string(), formatErrno());
  std::error_code ignored_error;
  file_size_bytes_ = static_cast<double>(std::filesystem::file_size(path, ignored_error));
}

std::string_view ByteReader::readBlock(std::size_t byte_count) {
  constexpr std::size_t kStepBytes = 1 << 18;
  buffer_.clear();
  while (buffer_.size() < byte_count) {
    const std::size_t start = buffer_.size();
    buffer_.resize(std::min(byte_count, start + kStepBytes));
    const int read_bytes = gzread(file_.get(), buffer_.data() + start, static_cast<unsigned>(buffer_.size() - start));
    if (read_bytes < 0) throw Error("{}", gzerror(file_.get(), nullptr));  // zlib's message starts with the path.
    buffer_.resize(start + read_bytes);
    if (read_bytes == 0) break;
    offset_ += read_bytes;
    if (offset_ / kStepBytes != (offset_ - read_bytes) / kStepBytes) {
      progress_.reportFraction(std::min(1.0, static_cast<double>(gzoffset(file_.get())) / file_size_bytes_));
    }
  }
  return buffer_;
}

void requireMaxFileSize(const Path& path, int max_size_gb) {
  const double size_gb = static_cast<double>(std::filesystem::file_size(path)) / 1e9;
  if (size_gb > max_size_gb) {
    throw Error("{}: file size is {:.1f} GB, and the limit for this format is {} GB", path.string(), size_gb,
                max_size_gb);
  }
}

}  // namespace gazewright::inline core
