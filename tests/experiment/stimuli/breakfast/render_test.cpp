#include <gmock/gmock.h>

#include "experiment/stimuli/breakfast/catalogue.h"
#include "experiment/stimuli/breakfast/render/raster.h"
#include "experiment/stimuli/breakfast/render/sprite.h"

namespace gazewright::experiment::breakfast {
namespace {

constexpr QPoint kOriginPx{130, 170};
constexpr float kPxPerCm = 8;

QImage makeFilledImage(QRgb colour) {
  QImage image(260, 270, QImage::Format_RGB32);
  image.fill(colour);
  return image;
}

// Returns the pixels that `sprite` modifies when drawn on black or on white.
cv::Mat1b computeCoverageMask(const Sprite& sprite) {
  cv::Mat1b coverage;
  for (const QRgb background : {0xff000000, 0xffffffff}) {
    QImage image = makeFilledImage(background);
    sprite.drawObject(image, makeFilledImage(background));
    if (coverage.empty()) coverage = cv::Mat1b::zeros(image.height(), image.width());
    for (int y = 0; y < coverage.rows; ++y) {
      for (int x = 0; x < coverage.cols; ++x) coverage(y, x) |= image.pixel(x, y) == background ? 0 : 1;
    }
  }
  return coverage;
}

void expectOutlineMatchesCoverage(const SceneItem& item, const Lighting& lighting) {
  const Sprite sprite(item.buildModel(), lighting, kPxPerCm, kOriginPx);
  const Region outline = sprite.getOutline();
  const cv::Mat1b coverage = computeCoverageMask(sprite);
  int inside_count = 0;
  int hole_count = 0;
  for (int y = 0; y < coverage.rows; ++y) {
    for (int x = 0; x < coverage.cols; ++x) {
      const Point pixel{1.0 * x, 1.0 * y};
      if (contains(outline, pixel)) {
        ++inside_count;
        hole_count += 1 - coverage(y, x);
      } else if (coverage(y, x) != 0) {
        ASSERT_LE(computeDistanceToRegion(outline, pixel), 1) << x << "," << y;
      }
    }
  }
  for (const Point corner : sprite.getOutline().vertices) {
    ASSERT_EQ(coverage(std::lround(corner.y), std::lround(corner.x)), 1);
  }
  const std::string_view name = item.object_class->name;
  const bool has_handle = name.ends_with("cup") || name == "dustbin";
  EXPECT_LE(hole_count, (has_handle ? 0.06 : 0.005) * inside_count);
}

TEST(BreakfastSprite, OutlineIsWithinOnePixelForAllObjects) {
  Random random(4);
  const Lighting lighting(random.fork("light"), makeGrey(0.4F));
  for (const ObjectClass& object_class : getObjectClasses()) {
    SCOPED_TRACE(object_class.name);
    SceneItem item = SceneItem::sampleFromClass(object_class, random);
    expectOutlineMatchesCoverage(item, lighting);
    item.is_alternate_form = true;
    if (!object_class.alternate_shape.empty()) expectOutlineMatchesCoverage(item, lighting);
  }
}

TEST(BreakfastSprite, ProjectsDiscToEllipse) {
  const Model disc{{makeLatheMesh({{10, 0}, {0, 0}}), makeUniformMaterial(makeGrey(1), 0)}};
  const Region outline = Sprite(disc, Lighting(Random(1), makeGrey(0.4F)), kPxPerCm, kOriginPx).getOutline();
  const double expected_px2 = std::numbers::pi * 80 * 80 * std::sin(toRadians(50));
  EXPECT_NEAR(computeArea(outline), expected_px2, 0.015 * expected_px2);
  EXPECT_LT(distance(computeCentroid(outline), {130, 170}), 0.3);
}

TEST(BreakfastSprite, CastsShadowAwayFromWindow) {
  const Model cylinder{{makeLatheMesh({{0, 0}, {2, 0}, {2, 10}, {0, 10}}), makeUniformMaterial(makeGrey(1), 0)}};
  for (int seed = 0; seed < 5; ++seed) {
    const Lighting lighting(Random(seed), makeGrey(0.4F));
    QImage image = makeFilledImage(0xffffffff);
    Sprite(cylinder, lighting, kPxPerCm, kOriginPx).drawShadow(image);
    // The intersection of the table with the light ray through the cylinder's centre.
    const Vec3 light = lighting.getWindowDirection();
    const QPoint offset_px = (projectToImage(Vec3(light.x(), light.y(), 0) * (-5 / light.z())) * kPxPerCm).toPoint();
    EXPECT_LT(qGray(image.pixel(kOriginPx + offset_px)), 190);
    EXPECT_GT(qGray(image.pixel(kOriginPx - offset_px)), 250);
  }
}

TEST(BreakfastRaster, TriangulatedSquareCoversEachCellOnce) {
  Random random(2);
  const std::array<Vec3, 4> square{{{1.5F, 1.5F, 0}, {21.5F, 1.5F, 0}, {21.5F, 21.5F, 0}, {1.5F, 21.5F, 0}}};
  for (int iteration = 0; iteration < 50; ++iteration) {
    // In half of the iterations, edges pass exactly through cells.
    Vec3 shared_vertex{static_cast<float>(random.sampleUniform(2, 21)), static_cast<float>(random.sampleUniform(2, 21)),
                       0};
    if (iteration % 2 == 0) shared_vertex = Vec3(shared_vertex.toPoint());
    std::array<std::array<int, 24>, 24> visit_counts{};
    for (int side = 0; side < 4; ++side) {
      RasterTriangle(shared_vertex, square[side], square[(side + 1) % 4]).forEachCell([&](int x, int y, float) {
        ++visit_counts[y][x];
      });
    }
    for (int y = 0; y < 24; ++y) {
      for (int x = 0; x < 24; ++x) ASSERT_EQ(visit_counts[y][x], std::min(x, y) >= 2 && std::max(x, y) <= 21 ? 1 : 0);
    }
  }
}

}  // namespace
}  // namespace gazewright::experiment::breakfast
