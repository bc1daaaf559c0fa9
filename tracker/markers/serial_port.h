#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/file_descriptor.h"
#include "core/base/files.h"

namespace gazewright::tracker {

// A serial port with 8 data bits, no parity, 1 stop bit and no flow control. QSerialPort is avoided because it defers
// writes to an event loop. Failures throw an Error that names the port.
class SerialPort {
 public:
  SerialPort(Path path, int baud_rate);

  // Never blocks.
  void writeBytes(std::string_view bytes);
  // Returns an empty string after `timeout`. Throws Error if the device is unplugged.
  std::string readBytes(std::chrono::milliseconds timeout);

 private:
  Path path_;
  FileDescriptor descriptor_;
};

// Returns the USB serial ports, by names that persist when a device is plugged in again.
[[nodiscard]] std::vector<Path> listSerialPorts();

}  // namespace gazewright::tracker
