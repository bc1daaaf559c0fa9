#pragma once

#include <cstdint>
#include <memory>

#include "core/base/line_reader.h"

namespace gazewright::inline core {

// Streaming reader for a binary file, which may be compressed with gzip.
class ByteReader {
 public:
  explicit ByteReader(const Path& path, Progress progress = {});

  // Returns the next `byte_count` bytes, or fewer at the end of the file. They are valid until the next call. Memory
  // use follows the bytes that exist, so `byte_count` may be an unchecked length field.
  [[nodiscard]] std::string_view readBlock(std::size_t byte_count);
  // Returns the number of uncompressed bytes read.
  [[nodiscard]] std::uint64_t getOffset() const { return offset_; }

 private:
  Progress progress_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  double file_size_bytes_ = 0;
  std::uint64_t offset_ = 0;
  std::string buffer_;
};

// Throws Error if the file is larger than `max_size_gb`.
void requireMaxFileSize(const Path& path, int max_size_gb);

}  // namespace gazewright::inline core
