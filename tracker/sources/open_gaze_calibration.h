#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tracker/sources/gaze_source.h"

namespace gazewright::tracker {

// Runs Gazepoint's calibration with its own window hidden. It does no I/O, and is thread-safe.
class OpenGazeCalibration final : public DeviceCalibration {
 public:
  explicit OpenGazeCalibration(Size screen_px) : screen_px_(screen_px) {}

  // The server waits for half of `target_ms` at each target, and then samples for `target_ms`.
  void startCalibration(std::span<const Point> targets_px, double target_ms) override;
  void cancelCalibration() override;
  [[nodiscard]] Status getCalibrationStatus() const override;

  // For the receiving thread.

  // Processes the server's `replies`, and returns the next request, or an empty string. Call it at least every 50 ms.
  [[nodiscard]] std::string exchangeMessages(std::span<const std::string> replies, double now_ms);
  void handleDisconnection();
  [[nodiscard]] bool wasRunningSince(double time_ms) const;

 private:
  struct Request {
    std::string id;
    std::string attributes;
    bool starts_targets = false;
  };

  void handleReply(std::string_view reply, double now_ms);
  void handleResult(std::string_view reply);
  void checkTimers(double now_ms);
  // Ends the calibration, and replaces the pending requests by those that stop it on the server.
  void finishCalibration(State state, std::string summary);

  Size screen_px_;
  mutable std::mutex mutex_;  // Guards the members below.
  Status status_{State::Failed};
  std::deque<Request> requests_;
  std::optional<double> request_sent_ms_;  // Set while the first of `requests_` awaits its ACK.
  std::size_t target_count_ = 0;
  double target_period_ms_ = 0;
  std::optional<double> targets_start_ms_;
  bool reports_targets_ = false;  // If false, the targets follow our timer.
  std::optional<double> last_running_ms_;
};

}  // namespace gazewright::tracker
