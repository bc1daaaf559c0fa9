#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <utility>

#include "tracker/sources/gaze_source.h"
#include "tracker/sources/rate_meter.h"

namespace gazewright::tracker {

// Passes a device's samples from the receiving thread to the reading thread. Timestamps increase strictly, and gaps are
// filled with lost samples at the device's rate.
class SampleQueue {
 public:
  // Camera samples have eye features, and their sequence numbers do not count frames that never reached the driver.
  enum class DeviceType { Camera, Tracker };

  // `idle_remedy` is the sentence that ends the alarm for a device that has stopped sending.
  SampleQueue(DeviceType device, double rate_hz, std::string idle_remedy = "Check its cable.")
      : device_(device), period_ms_(1000 / rate_hz), idle_remedy_(std::move(idle_remedy)) {}

  // For the receiving thread.

  void setRate(double rate_hz) { period_ms_ = 1000 / rate_hz; }
  // Returns a strictly increasing timestamp for `device_time_ms`, to pass to addSample or addLostSample, and queues a
  // lost sample for each skipped `sequence_number`. Returns nullopt if the sample is already accounted for as a gap.
  [[nodiscard]] std::optional<double> assignTimestamp(std::uint32_t sequence_number, double device_time_ms,
                                                      double now_ms);
  void addSample(SourceSample sample, double now_ms);
  // Queues a lost sample, and counts it as dropped unless the device is disconnected.
  void addLostSample(double time_ms);
  // Call when the open device has delivered nothing. Returns the idle time in ms.
  double handleIdle(double now_ms);
  // Call when the device is disconnected or still cannot be opened. The next addSample clears this state.
  void markDisconnected(std::string reason, double now_ms);
  // `alarm` is active for 2 s, or until the next alarm or disconnection.
  void raiseAlarm(std::string alarm, double now_ms);
  void raiseClockJumpAlarm(double jump_ms, double now_ms);

  // For the reading thread.

  [[nodiscard]] std::vector<SourceSample> takeSamples();
  [[nodiscard]] SourceStatus getStatus(double now_ms) const;

 private:
  [[nodiscard]] std::uint32_t countSkipped(std::uint32_t sequence_step, double elapsed_ms);
  void fillGapBefore(double time_ms, std::uint32_t skipped_count);
  void fillIdleGap(double now_ms);
  [[nodiscard]] const char* getDeviceName() const { return device_ == DeviceType::Camera ? "camera" : "tracker"; }

  DeviceType device_;
  double period_ms_;
  std::string idle_remedy_;
  std::optional<std::uint32_t> sequence_number_;
  std::uint32_t sequence_stride_ = 1;     // The step of the sequence number between consecutive frames.
  std::optional<double> device_time_ms_;  // The latest device timestamp.
  double device_time_changed_ms_ = 0;
  std::optional<double> last_assigned_ms_;  // Timestamp of the latest sample from the device.
  std::optional<double> last_queued_ms_;    // Timestamp of the latest queued sample, including lost ones.
  std::optional<double> last_received_ms_;  // Local time of the latest data from the device.
  std::uint32_t filled_count_ = 0;          // Lost samples queued since then.
  double clock_correction_ms_ = 0;          // Cancels a jump of the device clock.

  mutable std::mutex mutex_;  // Guards the members below.
  std::vector<SourceSample> samples_;
  std::size_t dropped_count_ = 0;
  RateMeter rate_meter_;
  double last_added_ms_ = 0;
  std::optional<std::string> disconnect_reason_;
  std::string alarm_;
  double alarm_end_ms_ = 0;
};

}  // namespace gazewright::tracker
