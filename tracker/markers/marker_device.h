#pragma once

#include <chrono>
#include <string>
#include <thread>

namespace gazewright::tracker {

struct Marker {
  double time_ms = 0;  // Of the event, on the monotonic clock.
  int code = 1;        // From 1 to 255.
  std::string label;   // For the outputs that take text.
};

// One connection to a destination of markers. A subclass opens it in its constructor. An Error from any function means
// that the device is disconnected.
class MarkerDevice {
 public:
  static constexpr std::chrono::milliseconds kServiceTimeout{50};

  virtual ~MarkerDevice() = default;

  // Never blocks. Calls do not overlap each other, but they overlap those of serviceDevice.
  virtual void sendMarker(const Marker& marker) = 0;
  // Called repeatedly on a background thread. Takes about kServiceTimeout unless there is work.
  virtual void serviceDevice() { std::this_thread::sleep_for(kServiceTimeout); }
  // Returns false if it is known that no program receives the markers.
  [[nodiscard]] virtual bool hasReceiver() const { return true; }
};

}  // namespace gazewright::tracker
