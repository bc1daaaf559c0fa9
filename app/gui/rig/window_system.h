#pragma once

#include <QString>
#include <QStringList>
#include <QWindow>
#include <optional>

#include "core/study/display_timing.h"

// The functions that use the X server do nothing on another platform.
namespace gazewright::app {

struct WindowSystemEvidence {
  QString platform_name;                // Of the Qt platform plugin.
  bool has_xwayland_extension = false;  // XWayland has it from version 23.1.
  QStringList monitor_names;            // Earlier versions name their outputs XWAYLAND0 and so on.
};

[[nodiscard]] WindowSystem classifyWindowSystem(const WindowSystemEvidence& evidence);
// For the GUI thread.
[[nodiscard]] WindowSystem detectWindowSystem();

// Returns whether a compositing manager runs on the X server, or nullopt on another platform.
[[nodiscard]] std::optional<bool> detectCompositor();

// Asks the compositor to let `window` flip its own buffers (_NET_WM_BYPASS_COMPOSITOR). Call it before the window is
// shown.
void requestCompositorBypass(QWindow& window);

// Resets the X server's idle time, which drives its screen saver, DPMS and most screen lockers.
void resetIdleTime();

}  // namespace gazewright::app
