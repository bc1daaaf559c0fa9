#pragma once

#include <QApplication>
#include <QProcess>
#include <optional>

#include "core/base/files.h"

namespace gazewright::app {

// A QApplication with a private X server and home directory, isolated from the user's.
class IsolatedDesktop {
 public:
  explicit IsolatedDesktop(const Path& home_directory);
  IsolatedDesktop(const IsolatedDesktop&) = delete;
  IsolatedDesktop& operator=(const IsolatedDesktop&) = delete;
  ~IsolatedDesktop();

 private:
  QProcess x_server_;
  int argument_count_ = 0;
  std::optional<QApplication> application_;
};

}  // namespace gazewright::app
