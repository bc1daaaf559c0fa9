#pragma once

#include "experiment/design/new_study.h"

namespace gazewright::experiment {

// Creates a small breakfast study with sessions of virtual subjects. `directory` must be absent or empty.
void createDemoStudy(const Path& directory, const Progress& progress = {});

}  // namespace gazewright::experiment
