#include "tracker/markers/trigger_box.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "core/base/clock.h"
#include "tracker/markers/serial_port.h"

namespace gazewright::tracker {
namespace {

using Protocol = TriggerBoxProfile::Protocol;

constexpr std::array kTriggerBoxProfiles{
    TriggerBoxProfile{MarkerOutputKind::Serial, "Plain bytes, with a reset", Protocol::Level, 115'200, 10},
    TriggerBoxProfile{MarkerOutputKind::TriggerBox, "Brain Products TriggerBox", Protocol::Level, 115'200, 10},
    TriggerBoxProfile{MarkerOutputKind::TriggerBoxPlus, "Brain Products TriggerBox Plus", Protocol::Level, 2'000'000,
                      5},
    TriggerBoxProfile{MarkerOutputKind::BioSemi, "BioSemi USB", Protocol::Pulse, 115'200, 8},
    TriggerBoxProfile{MarkerOutputKind::Cedrus, "Cedrus XID 2", Protocol::Cedrus, 115'200, 10},
    TriggerBoxProfile{MarkerOutputKind::Bitsi, "BITSI", Protocol::Bitsi, 115'200, 10},
};

// Returns `value` as a little-endian integer.
std::string encodeInteger(int value, std::size_t byte_count) {
  std::string bytes(byte_count, '\0');
  for (char& byte : bytes) {
    byte = static_cast<char>(value & 0xff);
    value >>= 8;
  }
  return bytes;
}

// `argument` is DEVICE or DEVICE@BAUD.
SerialPort openSerialPort(std::string_view argument, int baud_rate) {
  if (const std::size_t at_index = argument.rfind('@'); at_index != std::string_view::npos) {
    const char* const end = argument.data() + argument.size();
    const auto [number_end, error] = std::from_chars(&argument[at_index] + 1, end, baud_rate);
    if (error != std::errc() || number_end != end)
      throw Error("the port \"{}\" must be given as DEVICE or DEVICE@BAUD", argument);
    argument = argument.substr(0, at_index);
  }
  return {argument, baud_rate};
}

class TriggerBox final : public MarkerDevice {
 public:
  TriggerBox(const TriggerBoxProfile& profile, std::string_view argument)
      : profile_(profile), port_(openSerialPort(argument, profile.baud_rate)) {
    if (profile.protocol == Protocol::Level) port_.writeBytes(encodeInteger(0, 1));
    if (profile.protocol == Protocol::Cedrus) initializeCedrus(argument);
    if (profile.protocol == Protocol::Bitsi) initializeBitsi();
  }

  ~TriggerBox() override {
    try {
      while (reset_time_) serviceDevice();
    } catch (const Error&) {
      return;  // An unplugged box needs no reset.
    }
  }

  void sendMarker(const Marker& marker) override {
    if (profile_.protocol == Protocol::Cedrus) return port_.writeBytes("mh" + encodeInteger(marker.code, 2));
    if (profile_.protocol != Protocol::Level) return port_.writeBytes(encodeInteger(marker.code, 1));
    const std::scoped_lock lock(mutex_);
    // A pulse that is still high is ended first, so that a repeated code has an edge.
    port_.writeBytes(std::string(reset_time_ ? 1 : 0, '\0') + encodeInteger(marker.code, 1));
    reset_time_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(profile_.pulse_ms);
    pulse_started_.notify_one();
  }

  void serviceDevice() override {
    port_.readBytes(std::chrono::milliseconds(0));  // Discards the box's input events, and detects a disconnection.
    std::unique_lock lock(mutex_);
    if (!pulse_started_.wait_for(lock, kServiceTimeout, [&] { return reset_time_.has_value(); })) return;
    while (std::chrono::steady_clock::now() < *reset_time_) pulse_started_.wait_until(lock, auto(*reset_time_));
    reset_time_.reset();
    port_.writeBytes(encodeInteger(0, 1));
  }

 private:
  // Returns the bytes that arrive until `is_complete` accepts them, or until `timeout_ms` has elapsed.
  std::string readReply(double timeout_ms, const std::function<bool(std::string_view)>& is_complete) {
    std::string reply;
    for (const double deadline_ms = getMonotonicMs() + timeout_ms;
         !is_complete(reply) && getMonotonicMs() < deadline_ms;)
      reply += port_.readBytes(kServiceTimeout);
    return reply;
  }

  void initializeCedrus(std::string_view argument) {
    constexpr std::string_view kPrefix = "_xid";
    const auto has_mode = [&](std::string_view reply) {
      return reply.contains(kPrefix) && reply.find(kPrefix) + kPrefix.size() < reply.size();
    };
    port_.writeBytes("_c1");
    const std::string reply = readReply(1000, has_mode);
    if (!has_mode(reply))
      throw Error(
          "{}: no Cedrus device answered; check the port, and give a baud rate other than 115200 as DEVICE@BAUD",
          argument);
    if (reply[reply.find(kPrefix) + kPrefix.size()] != '0') port_.writeBytes("c10");
    port_.writeBytes("mp" + encodeInteger(profile_.pulse_ms, 4) + "mz");
  }

  // Opening the port restarts the Arduino, which prints a line once it is ready.
  void initializeBitsi() {
    readReply(2500, [](std::string_view reply) { return reply.contains('\n'); });
    port_.writeBytes(encodeInteger(0, 1) + encodeInteger(1, 1) + encodeInteger(profile_.pulse_ms, 1));
  }

  TriggerBoxProfile profile_;
  SerialPort port_;
  std::mutex mutex_;  // Guards `reset_time_`, and orders the writes of Protocol::Level.
  std::condition_variable pulse_started_;
  std::optional<std::chrono::steady_clock::time_point> reset_time_;  // Set while the lines are high.
};

}  // namespace

std::span<const TriggerBoxProfile> getTriggerBoxProfiles() { return kTriggerBoxProfiles; }

std::unique_ptr<MarkerDevice> openTriggerBox(const MarkerOutputSpec& spec) {
  return std::make_unique<TriggerBox>(*std::ranges::find(kTriggerBoxProfiles, spec.kind, &TriggerBoxProfile::kind),
                                      spec.argument);
}

}  // namespace gazewright::tracker
