#pragma once

#include <string>

#include "app/gui/rig_check/rig_report.h"

namespace gazewright::app {

// Returns an HTML page that refers to no other file. For the GUI thread, since it draws charts.
[[nodiscard]] std::string renderRigPage(const RigReport& report);

}  // namespace gazewright::app
