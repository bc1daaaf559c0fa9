#pragma once

#include <deque>

namespace gazewright::tracker {

// Maps a remote clock to the local one. Latency is non-negative, so the minimum offset over a 5 s window estimates the
// clock offset, and the sliding window tracks drift. The minimum latency is unobservable and remains in the result.
class ClockAligner {
 public:
  void addMessage(double remote_ms, double arrival_ms) {
    constexpr double kWindowMs = 5000;
    const double offset_ms = arrival_ms - remote_ms;
    while (!window_minima_.empty() && window_minima_.back().offset_ms >= offset_ms) window_minima_.pop_back();
    window_minima_.push_back({arrival_ms, offset_ms});
    while (arrival_ms - window_minima_.front().arrival_ms > kWindowMs) window_minima_.pop_front();
  }

  // Requires at least one call of addMessage.
  [[nodiscard]] double toLocalMs(double remote_ms) const { return remote_ms + window_minima_.front().offset_ms; }

 private:
  struct Message {
    double arrival_ms;
    double offset_ms;
  };

  std::deque<Message> window_minima_;  // Monotonic queue with increasing `offset_ms`.
};

}  // namespace gazewright::tracker
