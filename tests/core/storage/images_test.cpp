#include "core/storage/images.h"

#include <gmock/gmock.h>

#include <QBuffer>
#include <QImageWriter>

#include "core/base/random.h"
#include "core/storage/image_metadata.h"
#include "tests/support/files.h"
#include "tests/support/rotated_jpeg.h"

namespace gazewright::inline core {
namespace {

void writeGreyImage(const Path& path, Size size, int grey_level) {
  QImage image(size.width, size.height, QImage::Format_RGB32);
  image.fill(qRgb(grey_level, grey_level, grey_level));
  writeImage(path, image);
}

TEST(Images, CachesPngUntilFileChanges) {
  const TemporaryDirectory directory;
  const Path path = directory / "a.png";
  writeGreyImage(path, {4, 3}, 10);
  EXPECT_TRUE(readImageUncached(path).isDetached());
  EXPECT_EQ(readImage(path).cacheKey(), readImage(path).cacheKey());
  writeGreyImage(path, {4, 3}, 20);
  EXPECT_EQ(qRed(readImage(path).pixel(0, 0)), 20);
}

TEST(Images, Reads36MegapixelImage) {
  const TemporaryDirectory directory;
  writeGreyImage(directory / "a.jpg", {6000, 6000}, 128);
  EXPECT_EQ(getImageSize(readImage(directory / "a.jpg")), (Size{6000, 6000}));
}

QImage makeNoiseImage(QImage::Format format) {
  QImage image(37, 21, QImage::Format_ARGB32);
  Random random(1);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) image.setPixel(x, y, static_cast<QRgb>(random.generateBits()));
  }
  return image.convertToFormat(format);
}

TEST(Images, AppliesExifOrientation) {
  const TemporaryDirectory directory;
  writeRotatedJpeg(directory / "a.jpg");
  EXPECT_EQ(readImageSize(directory / "a.jpg"), (Size{32, 64}));
  const QImage image = readImage(directory / "a.jpg");
  EXPECT_GT(qGray(image.pixel(16, 8)), 240);
  EXPECT_LT(qGray(image.pixel(16, 56)), 15);
}

TEST(Images, ColourOfTransparentPixelsIsInvisible) {
  const TemporaryDirectory directory;
  QImage image(2, 1, QImage::Format_ARGB32);
  image.setPixel(1, 0, qRgba(1, 2, 3, 255));
  for (const auto& [name, red] : {std::pair("a.png", 0), std::pair("b.png", 255)}) {
    image.setPixel(0, 0, qRgba(red, 0, 0, 0));
    writeImage(directory / name, image);
    EXPECT_EQ(readImage(directory / name).pixel(0, 0), qRgb(128, 128, 128));
    EXPECT_EQ(readImage(directory / name).pixel(1, 0), qRgb(1, 2, 3));
    EXPECT_EQ(qAlpha(readImageWithAlpha(directory / name).pixel(0, 0)), 0);
  }
  EXPECT_EQ(computePixelHash(directory / "a.png"), computePixelHash(directory / "b.png"));
}

TEST(Images, PixelHashDependsOnSizeAndValues) {
  const TemporaryDirectory directory;
  writeGreyImage(directory / "a.png", {4, 3}, 10);
  writeGreyImage(directory / "transposed.png", {3, 4}, 10);
  writeGreyImage(directory / "brighter.png", {4, 3}, 11);
  ASSERT_TRUE(readImage(directory / "a.png").save((directory / "a.bmp").c_str()));
  const std::string hash = computePixelHash(directory / "a.png");
  EXPECT_EQ(computePixelHash(directory / "a.bmp"), hash);
  EXPECT_NE(computePixelHash(directory / "transposed.png"), hash);
  EXPECT_NE(computePixelHash(directory / "brighter.png"), hash);
}

TEST(CopyImageWithoutMetadata, KeepsPixelsAndDropsTextAndTrailingData) {
  const TemporaryDirectory directory;
  for (const char* file_format : {"png", "jpeg", "bmp"}) {
    for (const auto pixel_format : {QImage::Format_ARGB32, QImage::Format_Grayscale8, QImage::Format_Indexed8}) {
      SCOPED_TRACE(testing::Message() << file_format << ' ' << pixel_format);
      QBuffer buffer;
      QImageWriter writer(&buffer, file_format);
      writer.setText("Author", "confidential");
      writer.setProgressiveScanWrite(pixel_format == QImage::Format_ARGB32);
      ASSERT_TRUE(writer.write(makeNoiseImage(pixel_format)));
      const Path source = directory.writeFile("source", buffer.data().toStdString() + "confidential");
      copyImageWithoutMetadata(source, directory / "copy");
      EXPECT_FALSE(readBytes(directory / "copy").contains("confidential"));
      EXPECT_EQ(computePixelHash(directory / "copy"), computePixelHash(source));
    }
  }
}

TEST(CopyImageWithoutMetadata, KeepsEachExifOrientation) {
  const TemporaryDirectory directory;
  for (char orientation = 1; orientation <= 8; ++orientation) {
    writeRotatedJpeg(directory / "source.jpg", orientation);
    copyImageWithoutMetadata(directory / "source.jpg", directory / "copy.jpg");
    EXPECT_EQ(readImage(directory / "copy.jpg"), readImage(directory / "source.jpg")) << int{orientation};
  }
}

TEST(CopyImageWithoutMetadata, RejectsTruncatedPng) {
  const TemporaryDirectory directory;
  writeImage(directory / "a.png", makeNoiseImage(QImage::Format_RGB32));
  std::filesystem::resize_file(directory / "a.png", 200);
  EXPECT_ERROR(copyImageWithoutMetadata(directory / "a.png", directory / "b.png"), "a.png: the image is truncated");
}

}  // namespace
}  // namespace gazewright::inline core
