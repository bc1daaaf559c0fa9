#pragma once

#include <QStringDecoder>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/files.h"
#include "core/base/progress.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace gazewright::inline core {

// Streaming line reader. Accepts gzip compression, UTF-16, a byte-order mark, and LF, CR LF or CR line endings. Errors
// include the path.
class LineReader {
 public:
  static constexpr std::size_t kMaxLineBytes = 16'000'000;

  explicit LineReader(const Path& path, Progress progress = {});

  // Returns the next line without its terminator, valid until the next call. A CR or LF always follows it in memory, so
  // a digit scan needs no bounds check.
  [[nodiscard]] std::optional<std::string_view> readLine();

  // Returns the 1-based number of the last line read.
  [[nodiscard]] std::size_t getLineNumber() const { return line_number_; }
  // Returns whether the last line read ends the file without a terminator, as in a truncated file.
  [[nodiscard]] bool isLineUnterminated() const { return is_line_unterminated_; }
  // Returns whether the file is a gzip stream that ends before its trailer.
  [[nodiscard]] bool isGzipTruncated() const { return is_gzip_truncated_; }
  // Returns "FILE, line N", as a message prefix.
  [[nodiscard]] std::string formatLocation() const;
  [[nodiscard]] const Path& getPath() const { return path_; }

 private:
  bool fillBuffer();
  void detectEncoding();

  Path path_;
  Progress progress_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  double file_size_bytes_ = 0;
  std::optional<QStringDecoder> decoder_;  // Set for encodings other than UTF-8.
  std::string buffer_;
  std::size_t read_offset_ = 0;
  std::size_t line_number_ = 0;
  char line_terminator_ = '\n';
  bool has_read_first_chunk_ = false;
  bool is_line_unterminated_ = false;
  bool is_gzip_truncated_ = false;
};

// Returns `text` if it is valid UTF-8. Otherwise decodes it as Latin-1, which older tracker software writes.
[[nodiscard]] std::string convertToUtf8(std::string_view text);

}  // namespace gazewright::inline core
