#pragma once

#include "app/charts/style.h"

namespace gazewright::app {

// Applies the saved light or dark theme, or the desktop's if none is saved.
void applyTheme();
// Applies the theme and saves it in the settings.
void setDarkTheme(bool is_dark);
[[nodiscard]] bool isDarkTheme();
// Returns the figure colours of the current theme.
[[nodiscard]] Palette getWindowPalette();

}  // namespace gazewright::app
