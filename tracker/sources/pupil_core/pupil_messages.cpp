#include "tracker/sources/pupil_core/pupil_messages.h"

#include <algorithm>
#include <cmath>
#include <span>

#define MSGPACK_NO_BOOST
#include <msgpack.hpp>

namespace gazewright::tracker {
namespace {

constexpr double kMinPupilConfidence = 0.6;  // The default in Pupil Capture.

// Returns a nil object if `payload` is malformed or beyond the limits. `zone` owns the result's memory.
msgpack::object unpackPayload(std::string_view payload, msgpack::zone& zone) {
  constexpr std::size_t kMaxElementCount = 10'000;
  constexpr std::size_t kMaxDepth = 16;
  const msgpack::unpack_limit limit(kMaxElementCount, kMaxElementCount, payload.size(), payload.size(), payload.size(),
                                    kMaxDepth);
  try {
    return msgpack::unpack(zone, payload.data(), payload.size(), nullptr, nullptr, limit);
  } catch (const msgpack::unpack_error&) {
    return {};
  }
}

std::string_view getPackedText(const msgpack::object& object) {
  return object.type == msgpack::type::STR ? std::string_view(object.via.str.ptr, object.via.str.size) : "";
}

std::span<const msgpack::object> getPackedElements(const msgpack::object& object) {
  if (object.type != msgpack::type::ARRAY) return {};
  return {object.via.array.ptr, object.via.array.size};
}

// Returns nullopt unless `object` is a number of a plausible magnitude.
std::optional<double> getPackedNumber(const msgpack::object& object) {
  constexpr double kMaxMagnitude = 1e11;
  namespace type = msgpack::type;
  if (object.type != type::FLOAT64 && object.type != type::FLOAT32 && object.type != type::POSITIVE_INTEGER &&
      object.type != type::NEGATIVE_INTEGER) {
    return std::nullopt;
  }
  const auto number = object.as<double>();
  return std::abs(number) < kMaxMagnitude ? std::optional(number) : std::nullopt;
}

// Returns a nil object if `map` is not a map or lacks `key`.
msgpack::object findPackedValue(const msgpack::object& map, std::string_view key) {
  if (map.type != msgpack::type::MAP) return {};
  for (const msgpack::object_kv& entry : std::span(map.via.map.ptr, map.via.map.size)) {
    if (getPackedText(entry.key) == key) return entry.val;
  }
  return {};
}

bool isConfidentDatum(const msgpack::object& datum) {
  return getPackedNumber(findPackedValue(datum, "confidence")) >= kMinPupilConfidence;
}

}  // namespace

std::vector<SurfaceGaze> parseSurfaceGaze(std::string_view payload) {
  constexpr double kMaxDistanceInSurfaces = 10;
  msgpack::zone zone;
  const msgpack::object message = unpackPayload(payload, zone);
  std::vector<SurfaceGaze> entries;
  for (const msgpack::object& datum : getPackedElements(findPackedValue(message, "gaze_on_surfaces"))) {
    const std::optional<double> time_s = getPackedNumber(findPackedValue(datum, "timestamp"));
    if (!time_s) continue;
    // The topic names the eyes, as in "gaze.3d.01._on_surface".
    const std::string_view topic = getPackedText(findPackedValue(datum, "topic"));
    SurfaceGaze& entry = entries.emplace_back(1000 * *time_s, topic.contains(".0.")   ? Eye::Right
                                                              : topic.contains(".1.") ? Eye::Left
                                                                                      : Eye::Mean);
    const auto coordinates = getPackedElements(findPackedValue(datum, "norm_pos"));
    if (coordinates.size() != 2 || !isConfidentDatum(datum)) continue;
    const std::optional<double> x = getPackedNumber(coordinates[0]);
    const std::optional<double> y = getPackedNumber(coordinates[1]);
    if (x && y && std::hypot(*x, *y) < kMaxDistanceInSurfaces) entry.position = {*x, *y};
  }
  std::ranges::stable_sort(entries, {}, &SurfaceGaze::time_ms);
  return entries;
}

std::optional<PupilDatum> parsePupilDatum(std::string_view payload) {
  msgpack::zone zone;
  const msgpack::object message = unpackPayload(payload, zone);
  const std::optional<double> time_s = getPackedNumber(findPackedValue(message, "timestamp"));
  const std::optional<double> eye_id = getPackedNumber(findPackedValue(message, "id"));
  if (!time_s || (eye_id != 0 && eye_id != 1)) return std::nullopt;
  const std::optional<double> diameter_px = getPackedNumber(findPackedValue(message, "diameter"));
  return PupilDatum{1000 * *time_s, eye_id == 0 ? Eye::Right : Eye::Left,
                    diameter_px > 0 && isConfidentDatum(message) ? diameter_px : std::nullopt};
}

std::string encodePluginStart(const std::string& plugin_name) {
  msgpack::sbuffer buffer;
  msgpack::packer packer(buffer);
  packer.pack_map(3).pack("subject").pack("start_plugin").pack("name").pack(plugin_name).pack("args").pack_map(0);
  return {buffer.data(), buffer.size()};
}

std::string encodeAnnotation(const std::string& label, int code, double time_ms) {
  msgpack::sbuffer buffer;
  msgpack::packer packer(buffer);
  packer.pack_map(5).pack("topic").pack("annotation").pack("label").pack(label).pack("code").pack(code);
  packer.pack("timestamp").pack(time_ms / 1000).pack("duration").pack(0.0);
  return {buffer.data(), buffer.size()};
}

}  // namespace gazewright::tracker
