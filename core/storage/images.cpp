#include "core/storage/images.h"

#include <xxhash.h>

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <format>
#include <mutex>

#include "core/base/cache.h"
#include "core/base/error.h"
#include "core/storage/stimulus_file.h"

namespace gazewright::inline core {
namespace {

Size openImage(QImageReader& reader, const Path& path) {
  if (!std::filesystem::is_regular_file(path)) throw Error("{}: the image is missing", path.string());
  reader.setFileName(QString::fromStdString(path.string()));
  reader.setDecideFormatFromContent(true);
  const QSize size = reader.size();
  if (size.isEmpty()) throw Error("{}: not an image in a supported format; use PNG, JPEG or BMP", path.string());
  if (std::max(size.width(), size.height()) > kMaxImageSidePx || size.width() * size.height() > kMaxImagePixels) {
    throw Error("{}: image size is {} x {} pixels, beyond the limit of {} per side and {} million in total",
                path.string(), size.width(), size.height(), kMaxImageSidePx, kMaxImagePixels / 1'000'000);
  }
  const Size stored_size{size.width(), size.height()};
  const auto transformation = reader.transformation();
  const Size oriented_size = transformation.testFlag(QImageIOHandler::TransformationRotate90)
                                 ? Size{size.height(), size.width()}
                                 : stored_size;
  reader.setAutoTransform(transformation != QImageIOHandler::TransformationNone &&
                          !usesStoredOrientation(path, stored_size, oriented_size));
  return reader.autoTransform() ? oriented_size : stored_size;
}

QImage decodeImage(QImageReader& reader, const Path& path) {
  // openImage has checked the size limits. Qt's default limit of 128 MB would reject a 34-megapixel image.
  static std::once_flag allocation_limit_flag;
  std::call_once(allocation_limit_flag, [] { QImageReader::setAllocationLimit(0); });
  QImage image = reader.read();
  if (image.isNull()) throw Error("{}: the image is corrupt: {}", path.string(), reader.errorString().toStdString());
  return image;
}

}  // namespace

Size readImageSize(const Path& path) {
  QImageReader reader;
  return openImage(reader, path);
}

QImage readImageUncached(const Path& path) {
  QImageReader reader;
  openImage(reader, path);
  return decodeImage(reader, path);
}

QImage flattenAlpha(const QImage& image) {
  if (!image.hasAlphaChannel()) return image.convertToFormat(QImage::Format_RGB32);
  QImage flattened(image.size(), QImage::Format_RGB32);
  flattened.fill(QColor(128, 128, 128));
  QPainter(&flattened).drawImage(flattened.rect(), image);
  return flattened;
}

QImage readImage(const Path& path) {
  const QImage image = readImageWithAlpha(path);
  return image.hasAlphaChannel() ? flattenAlpha(image) : image;
}

QImage readImageWithAlpha(const Path& path) {
  QImageReader reader;
  openImage(reader, path);
  if (reader.format() != "png") return decodeImage(reader, path);

  // PNG decoding is much slower than JPEG decoding, and models and figures read the same image repeatedly.
  struct DecodedImage {
    QImage image;
    [[nodiscard]] std::size_t getByteSize() const { return image.sizeInBytes(); }
  };
  constexpr std::size_t kCacheBytes = 200'000'000;
  static Cache cache(kCacheBytes);
  return cache
      .getOrCompute(CacheKey().combineWith(computeFileHash(path)),
                    [&] { return DecodedImage{decodeImage(reader, path)}; })
      ->image;
}

std::string computePixelHash(const Path& path) {
  QImageReader reader;
  openImage(reader, path);
  constexpr std::size_t kCacheBytes = 1'000'000;
  static Cache cache(kCacheBytes);
  return *cache.getOrCompute(CacheKey().combineWith(computeFileHash(path), reader.autoTransform()), [&] {
    // Premultiplication discards the colour of transparent pixels. This format has no padding and a fixed byte order.
    const QImage pixels = readImageWithAlpha(path).convertToFormat(QImage::Format_RGBA8888_Premultiplied);
    const XXH128_hash_t hash = XXH3_128bits_withSeed(pixels.constBits(), pixels.sizeInBytes(), pixels.width());
    return std::format("{:016x}{:016x}", hash.high64, hash.low64);
  });
}

bool ignoresExifOrientation(const Path& path) {
  QImageReader reader;
  openImage(reader, path);
  return reader.transformation() != QImageIOHandler::TransformationNone && !reader.autoTransform();
}

void writeImage(const Path& path, const QImage& image) {
  constexpr int kFastestPngQuality = 89;  // Qt's quality for zlib level 1.
  constexpr int kJpegQuality = 92;
  const bool is_png = path.extension() == ".png";
  QBuffer buffer;
  if (!image.save(&buffer, is_png ? "png" : "jpeg", is_png ? kFastestPngQuality : kJpegQuality)) {
    throw Error("{}: the image cannot be encoded", path.string());
  }
  writeAtomically(path, {buffer.data().constData(), static_cast<std::size_t>(buffer.size())});
}

}  // namespace gazewright::inline core
