#include "experiment/runner/device_outputs.h"

#include <algorithm>
#include <format>
#include <utility>

namespace gazewright::experiment {
namespace {

constexpr double kMaxMarkerDelayMs = 1;

int getMarkerCode(const TrialEvent& event) {
  constexpr std::size_t kResponseCodeOffset = 100;
  const std::size_t screen_number = std::min(event.screen_index + 1, kResponseCodeOffset);
  return event.marker.value_or(
      static_cast<int>(screen_number + (event.kind == MessageKind::Response ? kResponseCodeOffset : 0)));
}

}  // namespace

DeviceOutputs::DeviceOutputs(const SessionHeader& header, const SessionSource& source)
    : dispatcher_(tracker::resolveMarkerOutputs(header.settings.devices.markers, source)) {
  if (const std::string& name = header.settings.devices.gaze_outlet; !name.empty())
    gaze_outlet_.emplace(name, header.settings.screen->size_px, header.pupil_unit);
}

void DeviceOutputs::sendEvent(const TrialEvent& event) {
  using Status = tracker::MarkerDelivery::Status;
  std::string& screen_name = screen_names_[event.screen_index];
  if (event.kind == MessageKind::Onset) screen_name = event.text;
  const int code = getMarkerCode(event);
  const std::string label =
      std::format("{}/{}{}/code={}/trial={}", kMessageKinds[event.kind], screen_name,
                  event.kind == MessageKind::Response ? "/value=" + event.text : "", code, event.trial_number);
  const std::vector<tracker::MarkerDelivery> deliveries = dispatcher_.sendMarker({event.time_ms, code, label});

  const std::scoped_lock lock(mutex_);
  for (const tracker::MarkerDelivery& delivery : deliveries) {
    messages_.push_back(
        {event.time_ms,
         std::format("{} output={} status={} delay_ms={:.3f}", label, kMarkerOutputKinds[delivery.output],
                     tracker::kMarkerStatuses[delivery.status], delivery.delay_ms),
         MessageKind::Marker});
    OutputStatistics& statistics = statistics_[delivery.output];
    ++statistics.marker_count;
    if (delivery.status != Status::Sent) {
      ++statistics.missed_count;
    } else if (MarkerOutputSpec{delivery.output}.isSerial() && delivery.delay_ms > kMaxMarkerDelayMs) {
      ++statistics.late_count;
      statistics.max_delay_ms = std::max(statistics.max_delay_ms, delivery.delay_ms);
    }
  }
}

void DeviceOutputs::sendSamples(std::span<const tracker::SourceSample> samples) {
  if (!gaze_outlet_) return;
  for (const tracker::SourceSample& sample : samples) gaze_outlet_->publishSample(sample.gaze);
}

std::vector<TimedMessage> DeviceOutputs::takeMessages() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(messages_, {});
}

std::vector<std::string> DeviceOutputs::listWarnings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> warnings;
  for (const auto& [kind, statistics] : statistics_) {
    const std::string markers =
        std::format("of {} to {}", formatCount(statistics.marker_count, "marker"), kMarkerOutputKinds[kind]);
    if (statistics.missed_count > 0)
      warnings.push_back(std::format("{} {} had no receiver.", statistics.missed_count, markers));
    if (statistics.late_count > 0) {
      warnings.push_back(
          std::format("{} {} were more than {:g} ms late, by up to {:.1f} ms; the messages table has each delay.",
                      statistics.late_count, markers, kMaxMarkerDelayMs, statistics.max_delay_ms));
    }
  }
  return warnings;
}

}  // namespace gazewright::experiment
