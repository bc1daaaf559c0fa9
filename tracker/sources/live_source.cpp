#include "tracker/sources/live_source.h"

#include "core/base/clock.h"

namespace gazewright::tracker {

void LiveDevice::runLoop(const std::stop_token& stop_token) {
  constexpr std::chrono::milliseconds kReconnectInterval{250};
  for (bool is_open = true; !stop_token.stop_requested();) {
    try {
      if (!is_open) openDevice();
      is_open = true;
      pollDevice();
    } catch (const Error& error) {
      queue_.markDisconnected(formatDisconnectionAlarm(error.what()), getMonotonicMs());
      closeDevice();
      is_open = false;
      std::this_thread::sleep_for(kReconnectInterval);
    }
  }
  closeDevice();
}

LiveSource::LiveSource(const std::shared_ptr<LiveDevice>& device, SetupRequirement requirement)
    : device_(device),
      requirement_(requirement),
      loop_([device](const std::stop_token& stop_token) { device->runLoop(stop_token); }) {}

std::vector<SourceSample> LiveSource::readSamples(double /*now_ms*/) {
  std::vector<SourceSample> samples = device_->getQueue().takeSamples();
  if (samples.empty()) loop_.rethrowIfFailed();
  return samples;
}

SourceStatus LiveSource::getStatus() const { return device_->getQueue().getStatus(getMonotonicMs()); }

}  // namespace gazewright::tracker
