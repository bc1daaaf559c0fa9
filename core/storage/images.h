#pragma once

#include <QImage>
#include <string>

#include "core/base/files.h"
#include "core/geometry/point.h"

// Image file I/O. On failure, each function throws an Error with the path and the cause.
namespace gazewright::inline core {

inline constexpr int kMaxImagePixels = 8192 * 8192;

// Reads only the file header. Rejects an image that exceeds kMaxImageSidePx or kMaxImagePixels.
[[nodiscard]] Size readImageSize(const Path& path);

// Returns the opaque image that a subject sees: in its EXIF orientation, and composited over the mid grey of the
// experiment's background. Decoded PNGs are held in a 200 MB LRU cache.
[[nodiscard]] QImage readImage(const Path& path);
// Like readImage, but retains the alpha channel, for compositing over another background.
[[nodiscard]] QImage readImageWithAlpha(const Path& path);
// Like readImageWithAlpha, but bypasses the cache.
[[nodiscard]] QImage readImageUncached(const Path& path);

// Returns a hash of the size and the visible pixels, which is independent of the encoding and the metadata. Decodes the
// image, unless this process has hashed the same file before.
[[nodiscard]] std::string computePixelHash(const Path& path);

// Returns whether the image has an EXIF orientation that the functions above ignore, because it was added to its study
// under format version 1.
[[nodiscard]] bool ignoresExifOrientation(const Path& path);

// Writes PNG at the fastest compression level if the extension of `path` is .png, and otherwise high-quality JPEG.
void writeImage(const Path& path, const QImage& image);

// Returns `image` as Format_RGB32, composited over mid grey.
[[nodiscard]] QImage flattenAlpha(const QImage& image);

[[nodiscard]] inline Size getImageSize(const QImage& image) { return {image.width(), image.height()}; }

}  // namespace gazewright::inline core
