#pragma once

#include <QWidget>
#include <optional>

#include "core/base/files.h"

namespace gazewright::app {

// Prompts for a source and a monitor, runs the rig check on them, and shows the results with a button that saves the
// page. The defaults are the settings of `study_directory`, if it is set. Reports errors in a message box.
void showRigCheckDialog(QWidget* parent, const std::optional<Path>& study_directory);

}  // namespace gazewright::app
