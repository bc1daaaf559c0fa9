#include "tests/app/support/isolated_desktop.h"

#include <csignal>

#include <sys/prctl.h>

#include "app/gui/widgets/theme.h"

namespace gazewright::app {

IsolatedDesktop::IsolatedDesktop(const Path& home_directory) {
  for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"}) {
    qputenv(name, home_directory.c_str());
  }
  for (const char* name : {"DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"}) qputenv(name, "disabled:");
  x_server_.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
  x_server_.start("Xvfb", {"-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"});
  QByteArray display = ":";
  while (!display.endsWith('\n') && x_server_.waitForReadyRead()) display += x_server_.readAllStandardOutput();
  if (!display.endsWith('\n')) qFatal("Xvfb did not start; ./run test installs it");
  qputenv("DISPLAY", display.trimmed());
  qputenv("QT_QPA_PLATFORM", "xcb");

  application_.emplace(argument_count_, nullptr);
  QApplication::setQuitOnLastWindowClosed(false);
  applyTheme();
}

IsolatedDesktop::~IsolatedDesktop() {
  application_.reset();
  x_server_.terminate();
  x_server_.waitForFinished();
}

}  // namespace gazewright::app
