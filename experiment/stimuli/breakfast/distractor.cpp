#include "experiment/stimuli/breakfast/distractor.h"

#include <QPainter>
#include <algorithm>
#include <array>

namespace gazewright::experiment::breakfast {
namespace {

double computeLuma(double red, double green, double blue) { return 0.299 * red + 0.587 * green + 0.114 * blue; }

double computeMeanLuma(const QImage& image) {
  constexpr int kStride = 3;
  double sum = 0;
  int pixel_count = 0;
  for (int y = 0; y < image.height(); y += kStride) {
    const auto* row = reinterpret_cast<const QRgb*>(image.constScanLine(y));
    for (int x = 0; x < image.width(); x += kStride, ++pixel_count)
      sum += computeLuma(qRed(row[x]), qGreen(row[x]), qBlue(row[x]));
  }
  return sum / pixel_count;
}

// Returns a colour with one of the hues common to all scenes, and an expected luma of `brightness`.
QColor sampleColour(double brightness, Random& random) {
  constexpr std::array kHuesDeg{2, 22, 32, 48, 125, 205, 222};
  const QColor hue = QColor::fromHsv(kHuesDeg[random.sampleIndex(kHuesDeg.size())], 255, 255);
  const double hue_luma = computeLuma(hue.red(), hue.green(), hue.blue());
  const double level = brightness + random.sampleUniform(-38, 38);
  const double saturation = random.sampleUniform(0.1, 0.45);
  const auto compute_channel = [&](int hue_channel) {
    return std::clamp(qRound(level + saturation * (hue_channel - hue_luma)), 0, 255);
  };
  return {compute_channel(hue.red()), compute_channel(hue.green()), compute_channel(hue.blue())};
}

}  // namespace

QImage renderDistractor(const QImage& scene, Random random) {
  constexpr int kShapeCount = 900;
  const double brightness = computeMeanLuma(scene);
  const double side_px = std::sqrt(scene.width() * scene.height());
  QImage image(scene.size(), QImage::Format_RGB32);
  image.fill(QColor::fromHsv(0, 0, qRound(brightness)));
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  for (int i = 0; i < kShapeCount; ++i) {
    // Large shapes are drawn first.
    const double radius = side_px * 0.06 * std::pow(0.2, 1.0 * i / kShapeCount);
    const QRectF box(-radius, -radius, 2 * radius, 2 * radius);
    painter.resetTransform();
    painter.translate(QPointF{random.sampleUniform(0, scene.width()), random.sampleUniform(0, scene.height())});
    painter.rotate(random.sampleUniform(0, 90));
    painter.setBrush(sampleColour(brightness, random));
    if (random.sampleBernoulli(0.6)) {
      painter.drawEllipse(box);
    } else {
      painter.drawRect(box);
    }
  }
  painter.end();
  return image;
}

}  // namespace gazewright::experiment::breakfast
