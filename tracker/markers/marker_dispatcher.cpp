#include "tracker/markers/marker_dispatcher.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/base/clock.h"
#include "tracker/markers/network_markers.h"
#include "tracker/markers/trigger_box.h"
#include "tracker/sources/pupil_core/pupil_remote.h"

namespace gazewright::tracker {
namespace {

std::unique_ptr<MarkerDevice> openMarkerDevice(const MarkerOutputSpec& spec) {
  if (spec.isSerial()) return openTriggerBox(spec);
  if (spec.kind == MarkerOutputKind::PupilCore) return openPupilAnnotations(parsePupilAddress(spec.argument));
  return openLslMarkerStream(spec.argument.empty() ? "Gazewright markers" : spec.argument);
}

std::string formatFault(const MarkerOutputSpec& spec, std::string_view cause) {
  return std::format("The marker output {} is disconnected: {}.", kMarkerOutputKinds[spec.kind], cause);
}

}  // namespace

std::vector<MarkerOutputSpec> resolveMarkerOutputs(std::string_view markers, const SessionSource& source) {
  std::vector<MarkerOutputSpec> specs = parseMarkerOutputs(markers);
  for (MarkerOutputSpec& spec : specs) {
    if (spec.kind == MarkerOutputKind::PupilCore && spec.argument.empty() && source.kind == SourceKind::PupilCore)
      spec.argument = source.argument.value_or("");
  }
  return specs;
}

MarkerDispatcher::MarkerDispatcher(std::vector<MarkerOutputSpec> specs) {
  std::ranges::stable_partition(specs, &MarkerOutputSpec::isSerial);
  for (const MarkerOutputSpec& spec : specs) {
    const std::string prefix = std::format("the marker output {}", kMarkerOutputKinds[spec.kind]);
    outputs_.emplace_back(spec, prefixErrors(prefix, [&] { return openMarkerDevice(spec); }));
  }
  for (Output& output : outputs_)
    output.thread =
        std::jthread([this, &output](const std::stop_token& stop_token) { serviceOutput(output, stop_token); });
}

void MarkerDispatcher::serviceOutput(Output& output, const std::stop_token& stop_token) {
  constexpr std::chrono::milliseconds kReopenInterval{250};
  const auto has_fault = [&] {
    const std::scoped_lock lock(mutex_);
    return !output.fault.empty();
  };
  while (!stop_token.stop_requested()) {
    try {
      if (!has_fault()) {
        output.device->serviceDevice();
        continue;
      }
      // No other thread uses the device of an output that has a fault.
      output.device.reset();
      std::this_thread::sleep_for(kReopenInterval);
      output.device = openMarkerDevice(output.spec);
      const std::scoped_lock lock(mutex_);
      output.fault.clear();
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex_);
      output.fault = formatFault(output.spec, error.what());
    }
  }
}

std::vector<MarkerDelivery> MarkerDispatcher::sendMarker(const Marker& marker) {
  using Status = MarkerDelivery::Status;
  const std::scoped_lock lock(mutex_);
  std::vector<MarkerDelivery> deliveries;
  deliveries.reserve(outputs_.size());
  for (Output& output : outputs_) {
    try {
      if (output.fault.empty()) output.device->sendMarker(marker);
    } catch (const Error& error) {
      output.fault = formatFault(output.spec, error.what());
    }
    const double delay_ms = getMonotonicMs() - marker.time_ms;
    const Status status = !output.fault.empty()          ? Status::Disconnected
                          : output.device->hasReceiver() ? Status::Sent
                                                         : Status::NoReceiver;
    deliveries.push_back({output.spec.kind, status, delay_ms});
  }
  return deliveries;
}

std::optional<std::string> MarkerDispatcher::getFault() const {
  const std::scoped_lock lock(mutex_);
  for (const Output& output : outputs_) {
    if (!output.fault.empty()) return output.fault;
  }
  return std::nullopt;
}

bool MarkerDispatcher::hasReceivers() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(
      outputs_, [](const Output& output) { return !output.fault.empty() || output.device->hasReceiver(); });
}

}  // namespace gazewright::tracker
