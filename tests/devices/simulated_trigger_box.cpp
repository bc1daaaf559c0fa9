#include "tests/devices/simulated_trigger_box.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <termios.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "core/base/error.h"

namespace gazewright {

SimulatedTriggerBox::SimulatedTriggerBox(std::string xid_reply) : xid_reply_(std::move(xid_reply)) { plugIn(); }

void SimulatedTriggerBox::plugIn() {
  master_ = FileDescriptor(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  std::array<char, 64> name{};
  if (!master_ || unlockpt(master_.get()) != 0 || ptsname_r(master_.get(), name.data(), name.size()) != 0)
    throw Error("cannot create a pseudo-terminal: {}", formatErrno());
  slave_ = FileDescriptor(open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC));
  // The output processing stays on, so that a client that does not disable it corrupts the code 10.
  termios settings{};
  tcgetattr(slave_.get(), &settings);
  settings.c_lflag &= ~(ECHO | ICANON);
  tcsetattr(slave_.get(), TCSANOW, &settings);
  std::filesystem::create_symlink(name.data(), getPort());
  thread_ = std::jthread([this](const std::stop_token& stop_token) { receiveBytes(stop_token); });
}

void SimulatedTriggerBox::unplug() {
  std::filesystem::remove(getPort());
  thread_ = {};
  master_ = FileDescriptor();
  slave_ = FileDescriptor();
}

void SimulatedTriggerBox::receiveBytes(const std::stop_token& stop_token) {
  for (;;) {
    pollfd poll_request{.fd = master_.get(), .events = POLLIN};
    if (poll(&poll_request, 1, 10) <= 0) {
      if (stop_token.stop_requested()) return;
      continue;
    }
    std::array<char, 256> bytes{};
    const ssize_t byte_count = read(master_.get(), bytes.data(), bytes.size());
    if (byte_count <= 0) return;
    const std::scoped_lock lock(mutex_);
    received_bytes_.append(bytes.data(), byte_count);
    if (received_bytes_.ends_with("_c1")) sendBytes(xid_reply_);
  }
}

std::string SimulatedTriggerBox::getReceivedBytes() const {
  const std::scoped_lock lock(mutex_);
  return received_bytes_;
}

unsigned SimulatedTriggerBox::getSpeed() const {
  termios settings{};
  tcgetattr(slave_.get(), &settings);
  return cfgetospeed(&settings);
}

void SimulatedTriggerBox::sendBytes(const std::string& bytes) {
  EXPECT_EQ(write(master_.get(), bytes.data(), bytes.size()), std::ssize(bytes));
}

}  // namespace gazewright
