#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/files.h"

// Writers for synthetic XDF and ioHub files.
namespace gazewright {

// Returns the bytes of `values`, without padding.
template <typename... Values>
[[nodiscard]] std::string packBytes(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

[[nodiscard]] std::string makeXdfChunk(std::uint16_t tag, std::uint32_t stream_id, std::string_view content);

// Returns the header of an irregular double64 stream of type Gaze, with a channel for each of `labels`.
[[nodiscard]] std::string makeXdfGazeHeader(std::uint32_t stream_id, std::string_view name,
                                            const std::vector<std::string>& labels);

// Each of `rows` is a timestamp in seconds, followed by a value for each channel.
[[nodiscard]] std::string makeXdfSamples(std::uint32_t stream_id, const std::vector<std::vector<double>>& rows);

// Writes one session, whose table BinocularEyeSampleEvent has `columns`. `values` lists its rows consecutively.
void writeIohubFile(const Path& path, const std::vector<std::string>& columns, const std::vector<double>& values);

}  // namespace gazewright
