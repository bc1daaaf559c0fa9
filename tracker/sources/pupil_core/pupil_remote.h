#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tracker/sources/network_address.h"
#include "tracker/sources/pupil_core/zmq_socket.h"
#include "tracker/sources/remote_clock.h"

namespace gazewright::tracker {

// Parses HOST or HOST:PORT. An empty `text` is Pupil Capture's default address on this computer.
[[nodiscard]] NetworkAddress parsePupilAddress(std::string_view text);

// A connection to Pupil Remote, the request interface of Pupil Capture. After an Error it cannot be used again.
class PupilRemote {
 public:
  // Measures the clock offset. Throws Error if Capture does not reply.
  explicit PupilRemote(NetworkAddress address);

  // Returns the reply to `frames`. Throws Error after a timeout of 1 s.
  std::string sendRequest(const std::vector<std::string>& frames);
  // Queries Capture's clock if the last query is 100 ms old. This also detects a disconnection.
  void updateClock();
  // Returns the local time minus Capture's.
  [[nodiscard]] double getClockOffsetMs() const { return clock_.getOffsetMs(); }

  // Returns a socket without subscriptions on Capture's message bus.
  [[nodiscard]] std::unique_ptr<ZmqSocket> openSubscriber();
  // Returns a socket for requests whose replies need not be awaited. Their first frame must be empty.
  [[nodiscard]] std::unique_ptr<ZmqSocket> openDealer() const;

 private:
  void queryClock();

  NetworkAddress address_;
  std::unique_ptr<ZmqSocket> socket_;
  RoundTripClock clock_;
  double last_query_ms_ = 0;
};

// Returns the message for a failed first connection to `address`.
[[nodiscard]] std::string formatPupilConnectionError(const NetworkAddress& address, std::string_view cause);

}  // namespace gazewright::tracker
