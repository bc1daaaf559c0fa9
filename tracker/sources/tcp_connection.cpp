#include "tracker/sources/tcp_connection.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <memory>

#include "core/base/error.h"

namespace gazewright::tracker {

TcpConnection::TcpConnection(const std::string& host, int port) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* address_list = nullptr;
  if (const int status = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &address_list); status != 0) {
    throw Error("{}", gai_strerror(status));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(address_list, freeaddrinfo);
  int error_code = 0;
  for (const addrinfo* address = address_list; address; address = address->ai_next) {
    const int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) {
      error_code = errno;
      continue;
    }
    socket_ = FileDescriptor(descriptor);
    const timeval send_timeout{.tv_sec = 1};  // Also applies to connect().
    if (setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &send_timeout, sizeof send_timeout) == 0 &&
        connect(socket_.get(), address->ai_addr, address->ai_addrlen) == 0) {
      return;
    }
    error_code = errno == EINPROGRESS ? ETIMEDOUT : errno;
  }
  throw Error("{}", formatErrno(error_code));
}

void TcpConnection::sendBytes(std::string_view bytes) {
  if (::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) {
    throw Error("{}", formatErrno());
  }
}

std::string TcpConnection::receiveBytes(std::chrono::milliseconds timeout) {
  pollfd poll_request{.fd = socket_.get(), .events = POLLIN};
  if (poll(&poll_request, 1, static_cast<int>(timeout.count())) <= 0) return {};
  std::array<char, 65'536> bytes;
  const ssize_t byte_count = recv(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (byte_count > 0) return {bytes.data(), static_cast<std::size_t>(byte_count)};
  if (byte_count < 0 && (errno == EAGAIN || errno == EINTR)) return {};
  throw Error("{}", byte_count == 0 ? "the connection was closed" : formatErrno());
}

}  // namespace gazewright::tracker
