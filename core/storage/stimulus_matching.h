#pragma once

#include "core/study/study.h"

namespace gazewright::inline core {

// Compares each presentation of `study` with the present image of that name, and excludes the parsed viewings of
// missing and changed images. If only the file differs, the presentation takes its hash. An image is decoded only if
// its file differs from the one that was shown.
void matchPresentationsToStimuli(Study& study);

}  // namespace gazewright::inline core
