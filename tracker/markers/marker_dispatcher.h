#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/study/device_settings.h"
#include "core/study/session_source.h"
#include "tracker/markers/marker_device.h"

namespace gazewright::tracker {

// The outcome of one marker at one output.
struct MarkerDelivery {
  enum class Status { Sent, NoReceiver, Disconnected };

  MarkerOutputKind output = MarkerOutputKind::Lsl;
  Status status = Status::Sent;
  double delay_ms = 0;  // From the marker's time until the operating system or the library had accepted it.
};
inline constexpr EnumNames<MarkerDelivery::Status, 3> kMarkerStatuses{{"sent", "no_receiver", "disconnected"}};

// Parses DeviceSettings::markers. A Pupil output without an address gets that of `source`, if that is Pupil Core.
[[nodiscard]] std::vector<MarkerOutputSpec> resolveMarkerOutputs(std::string_view markers, const SessionSource& source);

// Sends markers to several outputs, and reopens an output after a disconnection. It is thread-safe.
class MarkerDispatcher {
 public:
  // Throws an Error that names the output unless all can be opened.
  explicit MarkerDispatcher(std::vector<MarkerOutputSpec> specs);

  // Never blocks. Trigger boxes come first, because only their markers have no timestamp.
  std::vector<MarkerDelivery> sendMarker(const Marker& marker);
  // Returns the operator's message while an output is disconnected.
  [[nodiscard]] std::optional<std::string> getFault() const;
  // Returns false while an LSL stream has no consumer.
  [[nodiscard]] bool hasReceivers() const;

 private:
  struct Output {
    MarkerOutputSpec spec;
    std::unique_ptr<MarkerDevice> device;  // While there is a `fault`, only `thread` uses it.
    std::string fault;
    std::jthread thread;  // Services and reopens `device`.
  };

  void serviceOutput(Output& output, const std::stop_token& stop_token);

  mutable std::mutex mutex_;  // Guards the `fault` of each output, and serialises the markers.
  std::list<Output> outputs_;
};

}  // namespace gazewright::tracker
