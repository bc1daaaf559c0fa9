// A module that is loaded on first use, because libzmq and its dependencies would slow every start of the program.

#include <cerrno>
#include <cstdint>
#include <string_view>
#include <zmq.hpp>

#include "core/base/error.h"
#include "tracker/sources/pupil_core/zmq_socket.h"

namespace gazewright::tracker {
namespace {

auto translateZmqErrors(auto&& operation) { return prefixErrors<zmq::error_t>("ZeroMQ", operation); }

class CppZmqSocket final : public ZmqSocket {
 public:
  CppZmqSocket(Type type, const char* endpoint)
      : socket_(context_, type == Type::Request  ? zmq::socket_type::req
                          : type == Type::Dealer ? zmq::socket_type::dealer
                                                 : zmq::socket_type::sub) {
    constexpr std::int64_t kMaxMessageBytes = 16'000'000;
    constexpr int kMaxQueuedMessages = 100'000;
    socket_.set(zmq::sockopt::linger, 0);
    socket_.set(zmq::sockopt::maxmsgsize, kMaxMessageBytes);
    socket_.set(zmq::sockopt::rcvhwm, kMaxQueuedMessages);
    socket_.set(zmq::sockopt::ipv6, std::string_view(endpoint).contains('['));
    socket_.connect(endpoint);
  }

  void subscribeToTopic(const std::string& prefix) override {
    translateZmqErrors([&] { socket_.set(zmq::sockopt::subscribe, prefix); });
  }

  void sendFrames(const std::vector<std::string>& frames) override {
    for (const std::string& frame : frames) {
      const zmq::send_flags flags = &frame == &frames.back() ? zmq::send_flags::none : zmq::send_flags::sndmore;
      if (!translateZmqErrors([&] { return socket_.send(zmq::buffer(frame), flags | zmq::send_flags::dontwait); }))
        throw Error("the send queue is full");
    }
  }

  [[nodiscard]] std::vector<std::string> receiveFrames(std::chrono::milliseconds timeout) override {
    std::vector<std::string> frames;
    for (;;) {
      try {
        socket_.set(zmq::sockopt::rcvtimeo, static_cast<int>(timeout.count()));
        zmq::message_t message;
        if (!socket_.recv(message)) return frames;
        frames.push_back(message.to_string());
        if (!message.more()) return frames;
      } catch (const zmq::error_t& error) {
        if (error.num() != EINTR) throw Error("ZeroMQ: {}", error.what());
      }
    }
  }

 private:
  zmq::context_t context_;  // One per socket, so that no static object outlives or precedes a detached thread.
  zmq::socket_t socket_;
};

}  // namespace

ZmqSocket* gazewrightOpenZmqSocket(ZmqSocket::Type type, const char* endpoint) {
  return translateZmqErrors([&] { return new CppZmqSocket(type, endpoint); });
}

}  // namespace gazewright::tracker
