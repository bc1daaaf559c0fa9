#pragma once

#include "app/controller/qt_strings.h"

namespace gazewright::app {

// Returns the recently opened directories that are still studies, newest first.
[[nodiscard]] QStringList listRecentStudies();
void addRecentStudy(const Path& directory);

}  // namespace gazewright::app
