#pragma once

#include "core/base/files.h"

namespace gazewright {

// Imports a study whose colour preference depends on the image class. Each image has seven red, seven blue and seven
// black discs in a random layout. Subjects s0 to s2 fixate the red discs on r0.png to r3.png (class "reds") and the
// blue discs on b0.png to b3.png (class "blues"). Returns the study directory, which is under `directory`.
Path writeColourStudy(const Path& directory);

}  // namespace gazewright
