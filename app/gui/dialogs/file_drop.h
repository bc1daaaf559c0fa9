#pragma once

#include <QWidget>
#include <functional>

#include "core/base/files.h"

namespace gazewright::app {

// Calls `on_dropped` with the local files and directories dropped on `widget`, after the drop event has returned.
void acceptDroppedFiles(QWidget& widget, std::function<void(const std::vector<Path>&)> on_dropped);

}  // namespace gazewright::app
