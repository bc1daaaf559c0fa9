#include "tracker/sources/pupil_core/pupil_remote.h"

#include <cmath>
#include <format>
#include <utility>

#include "core/base/clock.h"
#include "core/base/csv_reader.h"
#include "core/base/error.h"
#include "core/base/module_loader.h"

namespace gazewright::tracker {
namespace {

constexpr int kPupilRemotePort = 50020;

std::unique_ptr<ZmqSocket> openZmqSocket(ZmqSocket::Type type, const NetworkAddress& address) {
  const auto open_socket =
      loadModuleFunction<decltype(gazewrightOpenZmqSocket)>(GAZEWRIGHT_ZMQ_MODULE, "gazewrightOpenZmqSocket", "ZeroMQ");
  return std::unique_ptr<ZmqSocket>(open_socket(type, ("tcp://" + address.formatAddress()).c_str()));
}

}  // namespace

NetworkAddress parsePupilAddress(std::string_view text) {
  return parseNetworkAddress(text.empty() ? "127.0.0.1" : text, kPupilRemotePort);
}

std::string formatPupilConnectionError(const NetworkAddress& address, std::string_view cause) {
  return std::format(
      "cannot connect to Pupil Capture at {} ({}). Start it, and check the address in its Network API plugin and the "
      "firewall; the default port is {}",
      address.formatAddress(), cause, kPupilRemotePort);
}

PupilRemote::PupilRemote(NetworkAddress address)
    : address_(std::move(address)), socket_(openZmqSocket(ZmqSocket::Type::Request, address_)) {
  constexpr int kInitialQueryCount = 10;
  for (int index = 0; index < kInitialQueryCount; ++index) queryClock();
}

std::string PupilRemote::sendRequest(const std::vector<std::string>& frames) {
  constexpr std::chrono::milliseconds kReplyTimeout{1000};
  socket_->sendFrames(frames);
  std::vector<std::string> reply = socket_->receiveFrames(kReplyTimeout);
  if (reply.empty()) throw Error("no reply within {} ms", kReplyTimeout.count());
  return std::move(reply.front());
}

void PupilRemote::queryClock() {
  constexpr double kMaxTimeS = 1e11;
  const double sent_ms = getMonotonicMs();
  const std::string reply = sendRequest({"t"});
  last_query_ms_ = getMonotonicMs();
  const std::optional<double> time_s = parseNumber(reply);
  if (!time_s || !(std::abs(*time_s) < kMaxTimeS)) throw Error("the reply to the request \"t\" is not a time");
  clock_.addQuery(sent_ms, 1000 * *time_s, last_query_ms_);
}

void PupilRemote::updateClock() {
  constexpr double kQueryIntervalMs = 100;
  if (getMonotonicMs() - last_query_ms_ >= kQueryIntervalMs) queryClock();
}

std::unique_ptr<ZmqSocket> PupilRemote::openSubscriber() {
  const std::optional<double> port = parseNumber(sendRequest({"SUB_PORT"}));
  if (!(port >= 1 && port <= 65535)) throw Error("the reply to the request \"SUB_PORT\" is not a port");
  return openZmqSocket(ZmqSocket::Type::Subscriber, {address_.host, static_cast<int>(*port)});
}

std::unique_ptr<ZmqSocket> PupilRemote::openDealer() const { return openZmqSocket(ZmqSocket::Type::Dealer, address_); }

}  // namespace gazewright::tracker
