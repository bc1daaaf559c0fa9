#include "core/storage/sample_codec.h"

#include <zlib.h>

#include <QtEndian>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/error.h"

namespace gazewright::inline core {
namespace {

constexpr double kMissingValue = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t kChannelCount = std::tuple_size_v<ChannelSet>;

constexpr unsigned getPositionBit(std::size_t channel_index) { return 1U << (2 * channel_index); }
constexpr unsigned getPupilBit(std::size_t channel_index) { return 2U << (2 * channel_index); }

void appendDoubles(std::string& block, std::initializer_list<double> numbers) {
  block.resize(block.size() + numbers.size() * sizeof(double));
  qToLittleEndian<double>(numbers.begin(), std::ssize(numbers), &*(block.end() - std::ssize(numbers) * sizeof(double)));
}

template <std::size_t Count>
std::array<double, Count> consumeDoubles(std::string_view& block) {
  std::array<double, Count> numbers{};
  if (block.size() < sizeof(numbers)) {
    throw Error("a sample block is truncated: {} bytes remain, expected at least {}", block.size(), sizeof(numbers));
  }
  qFromLittleEndian<double>(block.data(), Count, numbers.data());
  block.remove_prefix(sizeof(numbers));
  return numbers;
}

void appendEye(std::string& block, const EyeFeatures& eye, bool is_second_eye) {
  const Ellipse pupil =
      eye.pupil.value_or(Ellipse{{kMissingValue, kMissingValue}, kMissingValue, kMissingValue, kMissingValue});
  const auto glint_count = static_cast<double>(eye.glints.size());
  appendDoubles(block, {pupil.centre.x, pupil.centre.y, pupil.major, pupil.minor, pupil.angle_deg, eye.confidence,
                        is_second_eye ? -1 - glint_count : glint_count});
  for (const Point glint : eye.glints) appendDoubles(block, {glint.x, glint.y});
}

}  // namespace

std::string encodeSampleBlock(std::span<const TrackerSample> samples) {
  unsigned fields = 0;
  for (const TrackerSample& sample : samples) {
    for (std::size_t index = 0; index < kChannelCount; ++index) {
      if (sample.eyes[index].position) fields |= getPositionBit(index);
      if (sample.eyes[index].pupil_size) fields |= getPupilBit(index);
    }
  }
  std::string block(1, static_cast<char>(fields));
  for (const TrackerSample& sample : samples) {
    appendDoubles(block, {sample.time_ms});
    for (std::size_t index = 0; index < kChannelCount; ++index) {
      const Point position = sample.eyes[index].position.value_or(Point{kMissingValue, kMissingValue});
      if (fields & getPositionBit(index)) appendDoubles(block, {position.x, position.y});
      if (fields & getPupilBit(index)) appendDoubles(block, {sample.eyes[index].pupil_size.value_or(kMissingValue)});
    }
  }
  return block;
}

void decodeInto(std::vector<TrackerSample>& samples, std::string_view block) {
  if (block.empty()) throw Error("a sample block is empty, expected at least 1 byte");
  const auto fields = static_cast<unsigned char>(block.front());
  for (block.remove_prefix(1); !block.empty();) {
    TrackerSample& sample = samples.emplace_back();
    sample.time_ms = consumeDoubles<1>(block)[0];
    for (std::size_t index = 0; index < kChannelCount; ++index) {
      if (fields & getPositionBit(index)) {
        if (const auto [x, y] = consumeDoubles<2>(block); !std::isnan(x)) sample.eyes[index].position = Point{x, y};
      }
      if (fields & getPupilBit(index)) {
        if (const auto [size] = consumeDoubles<1>(block); !std::isnan(size)) sample.eyes[index].pupil_size = size;
      }
    }
  }
}

std::uint32_t computeBlockChecksum(std::string_view block) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(block.data()), block.size()));
}

void appendEncoded(std::string& block, const GazeSample& sample) {
  const Point position = sample.position_px.value_or(Point{kMissingValue, kMissingValue});
  appendDoubles(block, {sample.time_ms, position.x, position.y, sample.pupil_px.value_or(kMissingValue)});
}

void decodeInto(std::vector<GazeSample>& samples, std::string_view block) {
  while (!block.empty()) {
    const auto [time_ms, x, y, pupil_px] = consumeDoubles<4>(block);
    GazeSample& sample = samples.emplace_back(GazeSample{time_ms});
    if (!std::isnan(x)) sample.position_px = Point{x, y};
    if (!std::isnan(pupil_px)) sample.pupil_px = pupil_px;
  }
}

void appendEncoded(std::string& block, const FrameFeatures& frame) {
  appendEye(block, frame.first, false);
  if (frame.second) appendEye(block, *frame.second, true);
}

void decodeInto(std::vector<FrameFeatures>& frames, std::string_view block) {
  for (bool expects_first_eye = true; !block.empty();) {
    const auto [x, y, major, minor, angle_deg, confidence, stored_count] = consumeDoubles<7>(block);
    const bool is_second_eye = stored_count < 0;
    if (is_second_eye && expects_first_eye) throw Error("a feature block has a second eye that follows no first eye");
    expects_first_eye = is_second_eye;
    EyeFeatures eye{.confidence = confidence};
    if (!std::isnan(x)) eye.pupil = Ellipse{{x, y}, major, minor, angle_deg};
    const double glint_count = is_second_eye ? -1 - stored_count : stored_count;
    while (static_cast<double>(eye.glints.size()) < glint_count) {
      const auto [glint_x, glint_y] = consumeDoubles<2>(block);
      eye.glints.push_back({glint_x, glint_y});
    }
    if (is_second_eye) {
      frames.back().second = std::move(eye);
    } else {
      frames.push_back({std::move(eye)});
    }
  }
}

}  // namespace gazewright::inline core
