#include "tracker/sources/lsl/lsl_inlet.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <tuple>
#include <utility>

#include "core/base/error.h"
#include "core/io/readers/xdf_gaze_layout.h"

namespace gazewright::tracker {
namespace {

constexpr double kLslTimeoutS = 3;

using StreamInfoPointer = std::shared_ptr<LslLibrary::StreamInfo>;

// The result of a search. Its description has no channel metadata.
struct ResolvedStream {
  StreamInfoPointer info;
  LslStream stream;
};

void requireLslSuccess(std::int32_t error_code, const LslStream& stream, std::string_view operation) {
  if (error_code == 0) return;
  if (error_code != LslLibrary::kTimeoutError) throw Error("the LSL stream \"{}\" was lost", stream.description.name);
  throw Error("timed out {} the LSL stream \"{}\"; the firewall of {} must allow TCP and UDP ports 16571 to 16604",
              operation, stream.description.name, stream.host);
}

XdfStream parseLslDescription(LslLibrary::StreamInfo* info) {
  constexpr std::size_t kMaxChannelCount = 10'000;
  const LslLibrary& lsl = getLslLibrary();
  const std::unique_ptr<char, void (*)(char*)> xml(lsl.get_xml(info), lsl.destroy_string);
  return prefixErrors(std::format("the LSL stream \"{}\"", lsl.get_name(info)),
                      [&] { return parseXdfStreamHeader(0, xml ? xml.get() : "", kMaxChannelCount); });
}

// Each `address` is NAME@HOST.
std::vector<ResolvedStream> resolveNumericStreams() {
  constexpr double kSearchS = 1;
  const LslLibrary& lsl = getLslLibrary();
  std::array<LslLibrary::StreamInfo*, 1024> buffer{};
  const std::int32_t count = lsl.resolve_all(buffer.data(), buffer.size(), kSearchS);
  if (count < 0) throw Error("the search for LSL streams failed with error code {}", count);
  std::vector<ResolvedStream> streams;
  for (LslLibrary::StreamInfo* pointer : std::span(buffer).first(count)) {
    const StreamInfoPointer info(pointer, lsl.destroy_streaminfo);
    LslStream stream{.host = lsl.get_hostname(pointer)};
    try {
      stream.description = parseLslDescription(pointer);
    } catch (const Error&) {
      continue;  // A stream of video frames, for example, exceeds the channel limit.
    }
    stream.address = stream.description.name + '@' + stream.host;
    if (stream.description.channel_format != "string" && !stream.description.channels.empty())
      streams.push_back({info, std::move(stream)});
  }
  return streams;
}

// Creates an inlet without recovery, and completes the description of `stream`.
std::shared_ptr<LslLibrary::Inlet> createLslInlet(const StreamInfoPointer& info, LslStream& stream) {
  constexpr std::int32_t kBufferS = 360;
  const LslLibrary& lsl = getLslLibrary();
  LslLibrary::Inlet* const pointer = lsl.create_inlet(info.get(), kBufferS, 0, 0);
  if (!pointer) throw Error("cannot create an inlet for the LSL stream \"{}\"", stream.description.name);
  std::shared_ptr<LslLibrary::Inlet> inlet(pointer, lsl.destroy_inlet);
  std::int32_t error_code = 0;
  LslLibrary::StreamInfo* const full_info = lsl.get_fullinfo(pointer, kLslTimeoutS, &error_code);
  requireLslSuccess(error_code, stream, "reading the description of");
  stream.description = parseLslDescription(StreamInfoPointer(full_info, lsl.destroy_streaminfo).get());
  return inlet;
}

std::string formatStreamAddresses(std::span<const ResolvedStream> streams) {
  return joinText(streams | std::views::transform([](const ResolvedStream& entry) { return entry.stream.address; }),
                  ", ");
}

ResolvedStream findLslStream(const std::string& address, int search_count) {
  const auto is_match = [&](const ResolvedStream& entry) {
    if (address.empty()) return isXdfGazeStream(entry.stream.description);
    return entry.stream.description.name == address || entry.stream.address == address;
  };
  for (int search_number = 1;; ++search_number) {
    const std::vector<ResolvedStream> streams = resolveNumericStreams();
    const std::vector<ResolvedStream> matches(std::from_range, streams | std::views::filter(is_match));
    if (matches.size() == 1) return matches.front();
    if (!matches.empty())
      throw Error("several LSL streams match ({}); choose one as lsl:NAME@HOST", formatStreamAddresses(matches));
    if (search_number < search_count) continue;
    throw Error("no LSL stream {} was found{}", address.empty() ? "with gaze" : std::format("named \"{}\"", address),
                streams.empty() ? "; start the tracker's LSL program, and check the network and the firewall"
                                : "; the streams are " + formatStreamAddresses(streams));
  }
}

}  // namespace

std::vector<LslStream> listLslStreams() {
  const std::vector<ResolvedStream> resolved = resolveNumericStreams();
  std::vector<LslStream> streams;
  streams.reserve(resolved.size());
  for (const ResolvedStream& entry : resolved) {
    LslStream& stream = streams.emplace_back(entry.stream);
    const auto has_same_name = [&](const ResolvedStream& other) {
      return other.stream.description.name == stream.description.name;
    };
    if (std::ranges::count_if(resolved, has_same_name) == 1) stream.address = stream.description.name;
    try {
      createLslInlet(entry.info, stream);
    } catch (const Error&) {
      continue;  // It stays listed without channel metadata, and opening it reports the cause.
    }
  }
  std::ranges::sort(streams, {}, [](const LslStream& stream) {
    return std::tuple(!isXdfGazeStream(stream.description), stream.address);
  });
  return streams;
}

LslInlet::LslInlet(const std::string& address, int search_count) {
  ResolvedStream resolved = findLslStream(address, search_count);
  stream_ = std::move(resolved.stream);
  inlet_ = createLslInlet(resolved.info, stream_);
  std::ignore = getClockOffsetMs();  // The first measurement blocks, so it precedes the subscription.
  std::int32_t error_code = 0;
  getLslLibrary().open_stream(inlet_.get(), kLslTimeoutS, &error_code);
  requireLslSuccess(error_code, stream_, "subscribing to");
}

std::vector<LslSample> LslInlet::pullSamples(std::chrono::milliseconds timeout) {
  constexpr std::size_t kMaxBatchSize = 100'000;
  constexpr double kMaxTimeS = 1e11;
  std::vector<LslSample> samples;
  std::vector<double> values(stream_.description.channels.size());
  double timeout_s = std::chrono::duration<double>(timeout).count();
  for (std::size_t pull_count = 0; pull_count < kMaxBatchSize; ++pull_count) {
    std::int32_t error_code = 0;
    const double time_s =
        getLslLibrary().pull_sample_d(inlet_.get(), values.data(), static_cast<std::int32_t>(values.size()),
                                      std::exchange(timeout_s, 0), &error_code);
    if (samples.empty()) requireLslSuccess(error_code, stream_, "reading");
    if (error_code != 0 || time_s == 0) break;
    if (std::abs(time_s) < kMaxTimeS) samples.push_back({1000 * time_s, values});
  }
  return samples;
}

double LslInlet::getClockOffsetMs() {
  std::int32_t error_code = 0;
  const double offset_s = getLslLibrary().time_correction(inlet_.get(), kLslTimeoutS, &error_code);
  requireLslSuccess(error_code, stream_, "measuring the clock of");
  return 1000 * offset_s;
}

}  // namespace gazewright::tracker
