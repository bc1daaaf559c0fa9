#include "tracker/markers/serial_port.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "core/base/error.h"

namespace gazewright::tracker {
namespace {

speed_t findTerminalSpeed(int baud_rate) {
  using Entry = std::pair<int, speed_t>;
  constexpr auto kSpeeds = std::to_array<Entry>({{9600, B9600},
                                                 {19200, B19200},
                                                 {38400, B38400},
                                                 {57600, B57600},
                                                 {115200, B115200},
                                                 {230400, B230400},
                                                 {460800, B460800},
                                                 {921600, B921600},
                                                 {1000000, B1000000},
                                                 {2000000, B2000000}});
  const auto* const entry = std::ranges::find(kSpeeds, baud_rate, &Entry::first);
  requireOption(entry != kSpeeds.end(), "the baud rate", baud_rate,
                "must be one of " + joinText(kSpeeds | std::views::keys, ", "));
  return entry->second;
}

}  // namespace

SerialPort::SerialPort(Path path, int baud_rate) : path_(std::move(path)) {
  const speed_t speed = findTerminalSpeed(baud_rate);
  std::error_code error;
  if (!std::filesystem::exists(path_, error))
    throw Error("{}: the port does not exist; plug the trigger box in", path_.string());
  if (!std::filesystem::is_character_file(path_, error)) throw Error("{}: not a serial port", path_.string());
  const int descriptor = open(path_.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) {
    const int error_code = errno;
    throw Error("{}: {}{}", path_.string(), formatErrno(error_code),
                error_code == EACCES ? "; run `sudo adduser $USER dialout`, and log in again" : "");
  }
  descriptor_ = FileDescriptor(descriptor);
  termios settings{};
  if (tcgetattr(descriptor, &settings) != 0) throw Error("{}: not a serial port", path_.string());
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) throw Error("{}: the port is already in use", path_.string());
  cfmakeraw(&settings);
  settings.c_iflag &= ~IXOFF;
  settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~(CSTOPB | CRTSCTS);
  if (cfsetspeed(&settings, speed) != 0 || tcsetattr(descriptor, TCSANOW, &settings) != 0)
    throw Error("{}: cannot set {} baud: {}", path_.string(), baud_rate, formatErrno());
}

void SerialPort::writeBytes(std::string_view bytes) {
  const ssize_t byte_count = write(descriptor_.get(), bytes.data(), bytes.size());
  if (byte_count == std::ssize(bytes)) return;
  throw Error("{}: {}", path_.string(),
              byte_count < 0 && errno != EAGAIN ? formatErrno() : "the device accepts no data");
}

std::string SerialPort::readBytes(std::chrono::milliseconds timeout) {
  pollfd poll_request{.fd = descriptor_.get(), .events = POLLIN};
  if (poll(&poll_request, 1, static_cast<int>(timeout.count())) <= 0) return {};
  std::array<char, 4096> bytes{};
  const ssize_t byte_count = read(descriptor_.get(), bytes.data(), bytes.size());
  if (byte_count > 0) return {bytes.data(), static_cast<std::size_t>(byte_count)};
  if (byte_count < 0 && (errno == EAGAIN || errno == EINTR)) return {};
  throw Error("{}: the device was unplugged", path_.string());
}

std::vector<Path> listSerialPorts() {
  std::error_code error;  // The directory exists only while such a port does.
  std::vector<Path> ports;
  for (const Path& path : std::filesystem::directory_iterator("/dev/serial/by-id", error)) ports.push_back(path);
  std::ranges::sort(ports);
  return ports;
}

}  // namespace gazewright::tracker
