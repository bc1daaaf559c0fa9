#include "tracker/sources/network_address.h"

#include <QString>
#include <QUrl>
#include <format>

#include "core/base/error.h"

namespace gazewright::tracker {

std::string NetworkAddress::formatAddress() const {
  return host.contains(':') ? std::format("[{}]:{}", host, port) : std::format("{}:{}", host, port);
}

NetworkAddress parseNetworkAddress(std::string_view text, int default_port) {
  const QUrl url(QString::fromStdString("//" + std::string(text)), QUrl::StrictMode);
  if (url.host().isEmpty() || url.port() == 0 || text.find_first_of("/@?#") != std::string_view::npos) {
    throw Error("the address \"{}\" must be given as HOST:PORT, with a port from 1 to 65535", text);
  }
  return {url.host().toStdString(), url.port(default_port)};
}

}  // namespace gazewright::tracker
