#pragma once

#include <string>
#include <string_view>

namespace gazewright::tracker {

struct NetworkAddress {
  std::string host;  // A name, or an IP address without brackets.
  int port = 0;

  // Returns HOST:PORT, with brackets around an IPv6 address.
  [[nodiscard]] std::string formatAddress() const;
};

// Parses HOST or HOST:PORT. Throws Error if `text` is neither.
[[nodiscard]] NetworkAddress parseNetworkAddress(std::string_view text, int default_port);

}  // namespace gazewright::tracker
