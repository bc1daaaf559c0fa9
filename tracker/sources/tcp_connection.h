#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "core/base/file_descriptor.h"

namespace gazewright::tracker {

// A TCP client socket. QtNetwork is avoided because loading it slows every program start. Failures throw an Error that
// contains only the cause.
class TcpConnection {
 public:
  // Tries each address of `host` with a 1 s timeout.
  TcpConnection(const std::string& host, int port);

  // `bytes` must fit the send buffer, as a few short lines do.
  void sendBytes(std::string_view bytes);
  // Returns an empty string after `timeout`. Throws Error if the connection is closed.
  [[nodiscard]] std::string receiveBytes(std::chrono::milliseconds timeout);

 private:
  FileDescriptor socket_;
};

}  // namespace gazewright::tracker
