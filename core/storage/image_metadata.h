#pragma once

#include "core/base/files.h"

namespace gazewright::inline core {

// Writes the image `source` to `destination` in the same format, without metadata such as text, EXIF, XMP, thumbnails
// and trailing data. It is lossless: `computePixelHash` is equal for both files. A rotated JPEG keeps only the
// orientation tag.
void copyImageWithoutMetadata(const Path& source, const Path& destination);

}  // namespace gazewright::inline core
