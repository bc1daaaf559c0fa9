#pragma once

#include <QString>
#include <QTimer>
#include <QVariantList>
#include <functional>
#include <optional>
#include <vector>

namespace gazewright::app {

// A D-Bus method call.
struct BusCall {
  QString service;
  QString path;
  QString interface;
  QString method;
  QVariantList arguments;
  bool is_on_system_bus = false;
};

// Returns the arguments of the reply, or nullopt if the service is absent or fails.
using BusCaller = std::function<std::optional<QVariantList>(const BusCall&)>;
[[nodiscard]] std::optional<QVariantList> callBusMethod(const BusCall& call);

// Inhibits the screen saver, display power saving and system sleep during its lifetime. It asks each desktop's D-Bus
// service, and regularly resets the X server's idle time, which requires a running event loop.
class SleepInhibitor {
 public:
  explicit SleepInhibitor(BusCaller call_method = callBusMethod);
  SleepInhibitor(const SleepInhibitor&) = delete;
  SleepInhibitor& operator=(const SleepInhibitor&) = delete;
  ~SleepInhibitor();

 private:
  BusCaller call_method_;
  std::vector<BusCall> release_calls_;
  std::optional<QVariantList> login_manager_reply_;  // Holds a file descriptor; closing it ends the inhibition.
  QTimer idle_reset_timer_;
};

}  // namespace gazewright::app
