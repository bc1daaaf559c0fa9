#include "app/gui/run/sleep_inhibitor.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <array>
#include <chrono>
#include <utility>

#include "app/gui/rig/window_system.h"

namespace gazewright::app {
namespace {

constexpr const char* kInhibitorName = "Gazewright";
constexpr const char* kInhibitReason = "An experiment is running";
constexpr std::chrono::seconds kIdleResetInterval{5};

// Each has Inhibit(application, reason), which returns a cookie, and UnInhibit(cookie).
struct InhibitService {
  const char* name;
  const char* path;
  const char* interface;
};

constexpr std::array kInhibitServices{
    InhibitService{"org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver", "org.freedesktop.ScreenSaver"},
    InhibitService{"org.xfce.ScreenSaver", "/org/xfce/ScreenSaver", "org.xfce.ScreenSaver"},
    InhibitService{"org.mate.ScreenSaver", "/org/mate/ScreenSaver", "org.mate.ScreenSaver"},
    // Xfce's power manager, which blanks the monitors independently of the screen saver.
    InhibitService{"org.freedesktop.PowerManagement", "/org/freedesktop/PowerManagement/Inhibit",
                   "org.freedesktop.PowerManagement.Inhibit"}};

}  // namespace

std::optional<QVariantList> callBusMethod(const BusCall& call) {
  constexpr int kTimeoutMs = 500;
  auto message = QDBusMessage::createMethodCall(call.service, call.path, call.interface, call.method);
  message.setArguments(call.arguments);
  // An installed screen saver that is not running must not be started by the request.
  message.setAutoStartService(call.is_on_system_bus);
  const QDBusConnection bus = call.is_on_system_bus ? QDBusConnection::systemBus() : QDBusConnection::sessionBus();
  const QDBusMessage reply = bus.call(message, QDBus::BlockWithGui, kTimeoutMs);
  return reply.type() == QDBusMessage::ReplyMessage ? std::optional(reply.arguments()) : std::nullopt;
}

SleepInhibitor::SleepInhibitor(BusCaller call_method) : call_method_(std::move(call_method)) {
  for (const auto& [name, named_path, interface] : kInhibitServices) {
    // Clients of the Xfce and MATE screen savers use either path.
    for (const char* path : {named_path, "/"}) {
      const auto cookie = call_method_({name, path, interface, "Inhibit", {kInhibitorName, kInhibitReason}});
      if (!cookie) continue;
      release_calls_.push_back({name, path, interface, "UnInhibit", *cookie});
      break;
    }
  }
  login_manager_reply_ = call_method_({.service = "org.freedesktop.login1",
                                       .path = "/org/freedesktop/login1",
                                       .interface = "org.freedesktop.login1.Manager",
                                       .method = "Inhibit",
                                       .arguments = {"idle:sleep", kInhibitorName, kInhibitReason, "block"},
                                       .is_on_system_bus = true});
  resetIdleTime();
  idle_reset_timer_.callOnTimeout(resetIdleTime);
  idle_reset_timer_.start(kIdleResetInterval);
}

SleepInhibitor::~SleepInhibitor() {
  for (const BusCall& call : release_calls_) call_method_(call);
}

}  // namespace gazewright::app
