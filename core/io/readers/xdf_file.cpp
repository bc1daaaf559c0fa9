// libxdf is not used because it trusts the file: it allocates and loops by unchecked length fields, ignores failed
// reads, and so cannot report a truncated or corrupt file. It also loads all streams, including EEG, into memory.

#include "core/io/readers/xdf_file.h"

#include <QXmlStreamReader>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <ranges>

#include "core/base/csv_reader.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::inline core {
namespace {

static_assert(std::endian::native == std::endian::little, "XDF is little-endian");

constexpr std::uint64_t kMaxXdfChunkBytes = 1'000'000'000;
constexpr std::size_t kMaxXdfHeaderBytes = 16'000'000;
constexpr std::size_t kMaxXdfStreams = 1000;
constexpr std::size_t kMaxXdfChannels = 1'000'000;  // In all streams together.

enum class XdfTag : std::uint16_t { None = 0, StreamHeader = 2, Samples = 3, ClockOffset = 4 };

// Bounds-checked reader for the content of a chunk.
struct XdfCursor {
  std::string_view remainder;

  std::string_view readView(std::uint64_t byte_count) {
    if (byte_count > remainder.size()) {
      throw Error("field size is {} bytes, but the chunk has {} left", byte_count, remainder.size());
    }
    return std::exchange(remainder, remainder.substr(byte_count)).substr(0, byte_count);
  }

  template <typename Value>
  Value readValue(std::size_t byte_count = sizeof(Value)) {
    Value value{};
    const std::string_view bytes = readView(byte_count);
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  std::size_t readLengthSize() {
    const std::size_t size = readValue<std::uint8_t>();
    if (size != 1 && size != 4 && size != 8) throw Error("length field size is {} bytes, expected 1, 4 or 8", size);
    return size;
  }

  std::uint64_t readLength() { return readValue<std::uint64_t>(readLengthSize()); }

  template <typename Value>
  void readNumbers(std::span<double> numbers) {
    for (double& number : numbers) number = static_cast<double>(readValue<Value>());
  }
};

// Calls `read_chunk` for each chunk that belongs to a stream. Returns the offset of an incomplete last chunk, if any.
std::optional<std::uint64_t> forEachXdfChunk(const Path& path, const Progress& progress,
                                             const std::function<void(XdfTag, std::uint32_t, XdfCursor)>& read_chunk) {
  ByteReader reader(path, progress);
  if (reader.readBlock(4) != "XDF:") throw Error("{}: the file does not start with \"XDF:\"", path.string());
  while (true) {
    const std::uint64_t offset = reader.getOffset();
    try {
      XdfCursor cursor{reader.readBlock(1)};
      if (cursor.remainder.empty()) return std::nullopt;
      if (cursor.remainder.front() == 0) return offset;  // A power failure can leave a zero-filled tail.
      const std::size_t length_size = cursor.readLengthSize();
      cursor = {reader.readBlock(length_size)};
      if (cursor.remainder.size() < length_size) return offset;
      const auto length = cursor.readValue<std::uint64_t>(length_size);
      if (length > kMaxXdfChunkBytes) throw Error("chunk size is {} bytes, and the limit is 1 GB", length);
      cursor = {reader.readBlock(length)};
      if (cursor.remainder.size() < length) return offset;
      const auto tag = cursor.readValue<XdfTag>();
      if (tag < XdfTag::StreamHeader || tag > XdfTag::ClockOffset) continue;
      const auto stream_id = cursor.readValue<std::uint32_t>();
      read_chunk(tag, stream_id, cursor);
    } catch (const Error& error) {
      throw Error("{}, chunk at byte {}: {}", path.string(), offset, error.what());
    }
  }
}

std::string readXmlText(QXmlStreamReader& xml) {
  return xml.readElementText(QXmlStreamReader::SkipChildElements).trimmed().toStdString();
}

// Calls `read_child` for each child of the current element that is named `name`.
void forEachXmlChild(QXmlStreamReader& xml, QStringView name, const std::function<void()>& read_child) {
  while (xml.readNextStartElement()) xml.name() == name ? read_child() : xml.skipCurrentElement();
}

XdfChannel readXdfChannel(QXmlStreamReader& xml) {
  std::map<QString, std::string> fields;
  while (xml.readNextStartElement()) {
    std::string& field = fields[xml.name().toString()];
    field = readXmlText(xml);
  }
  return {fields["label"], toLowerCase(fields["eye"]), toLowerCase(fields["type"]), toLowerCase(fields["unit"]),
          toLowerCase(fields["coordinate_system"])};
}

// A symmetric median filter removes measurements that the network delayed, and preserves linear drift.
void filterClockOffsets(XdfStream& stream) {
  constexpr std::size_t kHalfWidth = 2;
  auto& offsets = stream.clock_offsets;
  stream.has_clock_reset = !std::ranges::is_sorted(offsets, {}, &XdfStream::ClockOffset::time_s);
  std::ranges::sort(offsets, {}, &XdfStream::ClockOffset::time_s);
  std::vector<double> offsets_s;
  offsets_s.reserve(offsets.size());
  for (const auto& offset : offsets) offsets_s.push_back(offset.offset_s);
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    const std::size_t half_width = std::min({kHalfWidth, index, offsets.size() - 1 - index});
    const auto window = std::span(offsets_s).subspan(index - half_width, 2 * half_width + 1);
    offsets[index].offset_s = computeMedian(std::vector(window.begin(), window.end()));
  }
}

double interpolateClockOffsetS(std::span<const XdfStream::ClockOffset> offsets, double time_s) {
  if (offsets.empty()) return 0;
  const auto next = std::ranges::upper_bound(offsets, time_s, {}, &XdfStream::ClockOffset::time_s);
  if (next == offsets.begin()) return next->offset_s;
  const auto previous = std::prev(next);
  if (next == offsets.end()) return previous->offset_s;
  return std::lerp(previous->offset_s, next->offset_s, (time_s - previous->time_s) / (next->time_s - previous->time_s));
}

// Returns nullptr for the format "string".
auto getXdfNumberReader(std::string_view format) -> void (XdfCursor::*)(std::span<double>) {
  if (format == "float32") return &XdfCursor::readNumbers<float>;
  if (format == "double64") return &XdfCursor::readNumbers<double>;
  if (format == "int8") return &XdfCursor::readNumbers<std::int8_t>;
  if (format == "int16") return &XdfCursor::readNumbers<std::int16_t>;
  if (format == "int32") return &XdfCursor::readNumbers<std::int32_t>;
  if (format == "int64") return &XdfCursor::readNumbers<std::int64_t>;
  if (format == "string") return nullptr;
  throw Error("channel_format is \"{}\", expected float32, double64, int8, int16, int32, int64 or string", format);
}

}  // namespace

XdfStream parseXdfStreamHeader(std::uint32_t id, std::string_view text, std::size_t max_channel_count) {
  if (text.size() > kMaxXdfHeaderBytes) throw Error("header size is {} bytes, and the limit is 16 MB", text.size());
  if (text.contains("<!DOCTYPE")) throw Error("the stream header has a DTD, which XDF does not allow");
  QXmlStreamReader xml(QString::fromStdString(convertToUtf8(text.substr(0, text.find('\0')))));
  std::map<QString, std::string> fields;
  std::vector<XdfChannel> channels;
  xml.readNextStartElement();
  while (xml.readNextStartElement()) {
    if (xml.name() == u"desc") {
      forEachXmlChild(xml, u"channels",
                      [&] { forEachXmlChild(xml, u"channel", [&] { channels.push_back(readXdfChannel(xml)); }); });
    } else {
      std::string& field = fields[xml.name().toString()];
      field = readXmlText(xml);
    }
  }
  if (xml.hasError()) throw Error("invalid XML in line {}: {}", xml.lineNumber(), xml.errorString().toStdString());
  const double channel_count = parseNumber(fields["channel_count"]).value_or(-1);
  if (channel_count < 0 || channel_count > static_cast<double>(max_channel_count)) {
    throw Error("channel_count is \"{}\", expected 0 to {}", fields["channel_count"], max_channel_count);
  }
  channels.resize(static_cast<std::size_t>(channel_count));
  return {id,
          fields["name"],
          toLowerCase(fields["type"]),
          fields["channel_format"],
          parseNumber(fields["nominal_srate"]).value_or(0),
          std::move(channels)};
}

XdfIndex readXdfIndex(const Path& path, const Progress& progress) {
  XdfIndex index;
  std::size_t channel_count = 0;
  index.truncation_offset = forEachXdfChunk(path, progress, [&](XdfTag tag, std::uint32_t id, XdfCursor cursor) {
    const auto stream = index.streams.find(id);
    if (tag == XdfTag::StreamHeader) {
      if (stream != index.streams.end()) throw Error("stream {} has a second header", id);
      if (index.streams.size() == kMaxXdfStreams) throw Error("stream count exceeds the limit of {}", kMaxXdfStreams);
      index.streams[id] = parseXdfStreamHeader(id, cursor.remainder, kMaxXdfChannels - channel_count);
      channel_count += index.streams[id].channels.size();
    } else if (stream == index.streams.end()) {
      throw Error("stream {} has no header", id);
    } else if (tag == XdfTag::Samples) {
      stream->second.has_samples |= cursor.readLength() > 0;
    } else {
      const XdfStream::ClockOffset offset{cursor.readValue<double>(), cursor.readValue<double>()};
      if (std::isfinite(offset.time_s + offset.offset_s)) stream->second.clock_offsets.push_back(offset);
    }
  });
  for (XdfStream& stream : index.streams | std::views::values) filterClockOffsets(stream);
  return index;
}

void readXdfSamples(const Path& path, std::span<const XdfStream* const> streams,
                    const std::function<void(const XdfStream&, const XdfSample&)>& listener, const Progress& progress) {
  std::map<std::uint32_t, double> last_times_s;
  XdfSample sample;
  forEachXdfChunk(path, progress, [&](XdfTag tag, std::uint32_t id, XdfCursor cursor) {
    const auto entry = std::ranges::find(streams, id, &XdfStream::id);
    if (tag != XdfTag::Samples || entry == streams.end()) return;
    const XdfStream& stream = **entry;
    const auto read_numbers = getXdfNumberReader(stream.channel_format);
    double& time_s = last_times_s[id];
    for (std::uint64_t sample_count = cursor.readLength(); sample_count > 0; --sample_count) {
      sample.numbers.resize(read_numbers ? stream.channels.size() : 0);
      sample.texts.resize(read_numbers ? 0 : stream.channels.size());
      const int timestamp_size = cursor.readValue<std::uint8_t>();
      if (timestamp_size == 8) {
        time_s = cursor.readValue<double>();
      } else if (timestamp_size != 0) {
        throw Error("timestamp size is {} bytes, expected 0 or 8", timestamp_size);
      } else if (stream.nominal_rate_hz > 0) {
        time_s += 1 / stream.nominal_rate_hz;
      }
      sample.time_s = time_s + interpolateClockOffsetS(stream.clock_offsets, time_s);
      if (read_numbers) (cursor.*read_numbers)(sample.numbers);
      for (std::string_view& text : sample.texts) text = cursor.readView(cursor.readLength());
      listener(stream, sample);
    }
    if (!cursor.remainder.empty()) throw Error("{} bytes follow the last sample", cursor.remainder.size());
  });
}

}  // namespace gazewright::inline core
