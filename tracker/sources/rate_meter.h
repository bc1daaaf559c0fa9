#pragma once

#include <deque>
#include <optional>

namespace gazewright::tracker {

// Measures the event rate over the second before the latest event.
class RateMeter {
 public:
  void addEvent(double time_ms) {
    times_ms_.push_back(time_ms);
    while (times_ms_.size() > 2 && time_ms - times_ms_.front() > 1000) times_ms_.pop_front();
  }

  [[nodiscard]] std::optional<double> getRateHz() const {
    if (times_ms_.size() < 2 || times_ms_.back() <= times_ms_.front()) return std::nullopt;
    return 1000 * static_cast<double>(times_ms_.size() - 1) / (times_ms_.back() - times_ms_.front());
  }

 private:
  std::deque<double> times_ms_;
};

}  // namespace gazewright::tracker
