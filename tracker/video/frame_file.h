#pragma once

#include "core/base/files.h"
#include "tracker/video/grey_image.h"

namespace gazewright::tracker {

[[nodiscard]] GreyImage readGreyImage(const Path& path);

// Decides by the extension of `path`. Any other file is treated as a video.
[[nodiscard]] bool isImageFile(const Path& path);

}  // namespace gazewright::tracker
