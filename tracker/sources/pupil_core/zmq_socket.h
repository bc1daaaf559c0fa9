#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace gazewright::tracker {

// A connected ZeroMQ socket, for one thread at a time. Failures throw an Error that contains only the cause.
class ZmqSocket {
 public:
  enum class Type { Request, Dealer, Subscriber };

  virtual ~ZmqSocket() = default;

  virtual void subscribeToTopic(const std::string& prefix) = 0;
  // Queues one multipart message, and never blocks.
  virtual void sendFrames(const std::vector<std::string>& frames) = 0;
  // Returns no frames after `timeout`.
  [[nodiscard]] virtual std::vector<std::string> receiveFrames(std::chrono::milliseconds timeout) = 0;
};

// The entry point of the module that links libzmq. The caller owns the result. The connection is made in the
// background.
extern "C" ZmqSocket* gazewrightOpenZmqSocket(ZmqSocket::Type type, const char* endpoint);

}  // namespace gazewright::tracker
