#include "app/gui/rig/window_system.h"

#include <xcb/xcb.h>

#include <QGuiApplication>
#include <QScreen>
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>

namespace gazewright::app {
namespace {

// Returns null unless the platform is X11 or XWayland.
xcb_connection_t* getXcbConnection() {
  const auto* x11 = qGuiApp->nativeInterface<QNativeInterface::QX11Application>();
  return x11 ? x11->connection() : nullptr;
}

template <typename Reply>
auto adoptXcbReply(Reply* reply) {
  return std::unique_ptr<Reply, decltype([](Reply* owned_reply) { std::free(owned_reply); })>(reply);
}

xcb_atom_t internXcbAtom(xcb_connection_t* connection, const std::string& name) {
  const auto cookie = xcb_intern_atom(connection, 0, name.size(), name.c_str());
  const auto reply = adoptXcbReply(xcb_intern_atom_reply(connection, cookie, nullptr));
  return reply ? reply->atom : static_cast<xcb_atom_t>(XCB_ATOM_NONE);
}

bool hasXcbExtension(xcb_connection_t* connection, const std::string& name) {
  const auto cookie = xcb_query_extension(connection, name.size(), name.c_str());
  const auto reply = adoptXcbReply(xcb_query_extension_reply(connection, cookie, nullptr));
  return reply && reply->present != 0;
}

}  // namespace

WindowSystem classifyWindowSystem(const WindowSystemEvidence& evidence) {
  if (evidence.platform_name.startsWith("wayland")) return WindowSystem::Wayland;
  if (evidence.platform_name != "xcb") return WindowSystem::Other;
  const bool has_xwayland_output =
      std::ranges::any_of(evidence.monitor_names, [](const QString& name) { return name.startsWith("XWAYLAND"); });
  return evidence.has_xwayland_extension || has_xwayland_output ? WindowSystem::XWayland : WindowSystem::X11;
}

WindowSystem detectWindowSystem() {
  xcb_connection_t* connection = getXcbConnection();
  WindowSystemEvidence evidence{QGuiApplication::platformName(), connection && hasXcbExtension(connection, "XWAYLAND")};
  for (const QScreen* monitor : QGuiApplication::screens()) evidence.monitor_names.append(monitor->name());
  return classifyWindowSystem(evidence);
}

std::optional<bool> detectCompositor() {
  xcb_connection_t* connection = getXcbConnection();
  if (!connection) return std::nullopt;
  const auto cookie = xcb_get_selection_owner(connection, internXcbAtom(connection, "_NET_WM_CM_S0"));
  const auto reply = adoptXcbReply(xcb_get_selection_owner_reply(connection, cookie, nullptr));
  return reply && reply->owner != XCB_WINDOW_NONE;
}

void requestCompositorBypass(QWindow& window) {
  xcb_connection_t* connection = getXcbConnection();
  if (!connection) return;
  constexpr std::uint32_t kDisableCompositing = 1;
  xcb_change_property(connection, XCB_PROP_MODE_REPLACE, window.winId(),
                      internXcbAtom(connection, "_NET_WM_BYPASS_COMPOSITOR"), XCB_ATOM_CARDINAL, 32, 1,
                      &kDisableCompositing);
  xcb_flush(connection);
}

void resetIdleTime() {
  xcb_connection_t* connection = getXcbConnection();
  if (!connection) return;
  xcb_force_screen_saver(connection, XCB_SCREEN_SAVER_RESET);
  xcb_flush(connection);
}

}  // namespace gazewright::app
