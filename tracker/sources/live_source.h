#pragma once

#include <memory>

#include "core/base/detached_thread.h"
#include "core/base/error.h"
#include "tracker/sources/sample_queue.h"

namespace gazewright::tracker {

// A device that delivers samples in real time, and is reopened after each Error. A subclass opens the device in its
// constructor. It has shared ownership, because its thread may be abandoned inside a driver call or a name lookup.
class LiveDevice {
 public:
  static constexpr std::chrono::milliseconds kPollTimeout{50};

  virtual ~LiveDevice() = default;

  // Receives samples until a stop is requested, then closes the device.
  virtual void runLoop(const std::stop_token& stop_token);
  [[nodiscard]] SampleQueue& getQueue() { return queue_; }

 protected:
  // The arguments are those of SampleQueue.
  LiveDevice(SampleQueue::DeviceType type, double rate_hz) : queue_(type, rate_hz) {}
  LiveDevice(SampleQueue::DeviceType type, double rate_hz, std::string idle_remedy)
      : queue_(type, rate_hz, std::move(idle_remedy)) {}

 private:
  virtual void openDevice() = 0;
  // Queues the samples that arrive within kPollTimeout.
  virtual void pollDevice() = 0;
  virtual void closeDevice() = 0;
  [[nodiscard]] virtual std::string formatDisconnectionAlarm(std::string_view cause) const = 0;

  SampleQueue queue_;
};

// Runs a LiveDevice on a background thread.
class LiveSource : public GazeSource {
 public:
  LiveSource(const std::shared_ptr<LiveDevice>& device, SetupRequirement requirement);

  [[nodiscard]] SetupRequirement getSetupRequirement() const final { return requirement_; }
  [[nodiscard]] std::vector<SourceSample> readSamples(double now_ms) final;
  [[nodiscard]] SourceStatus getStatus() const override;

 private:
  std::shared_ptr<LiveDevice> device_;
  SetupRequirement requirement_;
  DetachedLoop loop_;
};

// Constructs a Device from copies of `arguments` on another thread. Returns null if that exceeds `timeout`.
template <typename Device>
[[nodiscard]] std::shared_ptr<Device> makeLiveDevice(std::chrono::seconds timeout, const auto&... arguments) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the detached thread frees its own state.
  auto device = runDetached([arguments...] { return std::make_shared<Device>(arguments...); });
  return device.wait_for(timeout) == std::future_status::ready ? device.get() : nullptr;
}

}  // namespace gazewright::tracker
