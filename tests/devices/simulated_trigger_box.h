#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "core/base/file_descriptor.h"
#include "tests/support/files.h"

namespace gazewright {

// A serial device on a pseudo-terminal. It answers Cedrus's `_c1` if `xid_reply` is not empty.
class SimulatedTriggerBox {
 public:
  explicit SimulatedTriggerBox(std::string xid_reply = "");

  // The port's name stays the same when the box is plugged in again.
  [[nodiscard]] std::string getPort() const { return directory_ / "port"; }
  [[nodiscard]] std::string getReceivedBytes() const;
  // Returns the termios speed constant that the port is set to.
  [[nodiscard]] unsigned getSpeed() const;
  void sendBytes(const std::string& bytes);

  void plugIn();
  void unplug();

 private:
  void receiveBytes(const std::stop_token& stop_token);

  std::string xid_reply_;
  TemporaryDirectory directory_;
  FileDescriptor master_;
  FileDescriptor slave_;  // Keeps the terminal's settings and input while no client has it open.
  mutable std::mutex mutex_;
  std::string received_bytes_;
  std::jthread thread_;
};

}  // namespace gazewright
