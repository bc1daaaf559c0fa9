#pragma once

#include <QComboBox>
#include <QScreen>
#include <optional>

#include "app/gui/widgets/form.h"
#include "core/geometry/screen.h"

namespace gazewright::app {

// Adds a list of the monitors and the dimensions of the selected one, which are bound to `geometry`. They start from
// `saved_geometry` if that has the monitor's resolution. Returns the list.
QComboBox* addMonitorFields(Form& form, ScreenGeometry& geometry, const std::optional<ScreenGeometry>& saved_geometry);

// Returns the default monitor if the selected one is disconnected.
[[nodiscard]] QScreen* getSelectedMonitor(const QComboBox& monitor_box);

}  // namespace gazewright::app
