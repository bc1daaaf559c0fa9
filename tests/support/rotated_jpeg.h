#pragma once

#include "core/base/files.h"

namespace gazewright {

// Writes a JPEG of 64 x 32 stored pixels whose upper left 32 x 24 are white, with the EXIF tag `orientation`. The value
// 6 rotates it clockwise by 90 degrees.
void writeRotatedJpeg(const Path& path, char orientation = 6);

}  // namespace gazewright
