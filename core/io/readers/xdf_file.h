#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/io/readers/byte_reader.h"

// The Extensible Data Format (XDF) container, as LabRecorder writes it.
namespace gazewright::inline core {

// All metadata is optional. All but `label` is in lowercase.
struct XdfChannel {
  std::string label;
  std::string eye;
  std::string type;
  std::string unit;
  std::string coordinate_system;
};

struct XdfStream {
  struct ClockOffset {
    double time_s = 0;    // On the stream's clock.
    double offset_s = 0;  // The recorder's clock minus the stream's clock.
  };

  std::uint32_t id = 0;
  std::string name;
  std::string type;  // In lowercase.
  std::string channel_format;
  double nominal_rate_hz = 0;  // 0 for an irregular rate.
  std::vector<XdfChannel> channels;
  bool has_samples = false;
  bool has_clock_reset = false;
  std::vector<ClockOffset> clock_offsets;  // Sorted by time and median-filtered.
};

struct XdfSample {
  double time_s = 0;                    // On the recorder's clock.
  std::vector<double> numbers;          // One per channel, unless `channel_format` is "string".
  std::vector<std::string_view> texts;  // One per channel otherwise.
};

struct XdfIndex {
  std::map<std::uint32_t, XdfStream> streams;
  std::optional<std::uint64_t> truncation_offset;  // The start of an incomplete last chunk.
};

// Parses the XML description of a stream, which is the same in a file and in Lab Streaming Layer.
[[nodiscard]] XdfStream parseXdfStreamHeader(std::uint32_t id, std::string_view text, std::size_t max_channel_count);

// Reads the stream headers and clock offsets. Throws Error with the byte offset of a corrupt chunk.
[[nodiscard]] XdfIndex readXdfIndex(const Path& path, const Progress& progress);

// Calls `listener` for each sample of `streams`, in file order.
void readXdfSamples(const Path& path, std::span<const XdfStream* const> streams,
                    const std::function<void(const XdfStream&, const XdfSample&)>& listener, const Progress& progress);

}  // namespace gazewright::inline core
