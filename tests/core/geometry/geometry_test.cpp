#include <gmock/gmock.h>

#include "core/base/random.h"
#include "core/geometry/region_transform.h"
#include "core/geometry/rescale.h"
#include "core/geometry/screen.h"
#include "core/study/aoi.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

// One pixel is one millimetre, and the centre is at 500,500.
const ScreenGeometry square_screen{{1001, 1001}, 1001, 1001, 500};

TEST(Screen, ComputesKnownVisualAngles) {
  EXPECT_NEAR(square_screen.computeAngleDeg({500, 500}, {1000, 500}), 45, 1e-9);
  EXPECT_NEAR(square_screen.computeAngleDeg({0, 500}, {1000, 500}), 90, 1e-9);
  // The cosine of the angle between the rays (1, 0, 1) and (0, 1, 1) is 0.5.
  EXPECT_NEAR(square_screen.computeAngleDeg({1000, 500}, {500, 1000}), 60, 1e-9);
  EXPECT_NEAR(square_screen.getPxPerDegree(), 8.72687, 1e-5);
}

TEST(Screen, RejectsHeightGivenInCentimetres) {
  EXPECT_ERROR((ScreenGeometry{.height_mm = 29.9}.validate()), "height_mm");
}

TEST(Placement, LetterboxesImage) {
  const Placement placement = Placement::fitToScreen({800, 600}, {1920, 1080});
  EXPECT_EQ(placement.displayed_px, (Size{1440, 1080}));
  EXPECT_EQ(placement.left_px, 240);
  EXPECT_EQ(placement.top_px, 0);
  EXPECT_EQ(placement.imageFromScreen({239.5, -0.5}), (Point{-0.5, -0.5}));
  EXPECT_EQ(placement.imageFromScreen({959.5, 539.5}), (Point{399.5, 299.5}));
  EXPECT_NEAR(placement.getImagePxPerDegree({}), ScreenGeometry().getPxPerDegree() / 1.8, 1e-9);
}

TEST(Placement, RoundTripsCoordinatesAndFitsScreen) {
  Random random(1);
  const auto sample_size = [&] { return Size{1 + int(random.sampleIndex(4000)), 1 + int(random.sampleIndex(4000))}; };
  for (int i = 0; i < 500; ++i) {
    const Size screen = sample_size();
    const Placement placement = Placement::fitToScreen(sample_size(), screen);
    EXPECT_GE(std::min(placement.left_px, placement.top_px), 0);
    EXPECT_TRUE(placement.displayed_px.width == screen.width || placement.displayed_px.height == screen.height);
    const Point point{random.sampleUniform(-100, 4000), random.sampleUniform(-100, 4000)};
    EXPECT_NEAR(distance(placement.imageFromScreen(placement.screenFromImage(point)), point), 0, 1e-6);
  }
}

TEST(Region, ComputesKnownAreaCentroidAndDistance) {
  const Region triangle = Polygon{{{0, 0}, {6, 0}, {0, 3}}};
  EXPECT_DOUBLE_EQ(computeArea(triangle), 9);
  EXPECT_NEAR(distance(computeCentroid(triangle), {2, 1}), 0, 1e-12);
  EXPECT_DOUBLE_EQ(computeDistanceToRegion(triangle, {-3, -4}), 5);
  EXPECT_DOUBLE_EQ(computeDistanceToRegion(triangle, {1, 1}), 0);

  const Region mask = PixelMask{{{2, 10, 3}, {3, 10, 3}}};
  EXPECT_DOUBLE_EQ(computeArea(mask), 6);
  EXPECT_NEAR(distance(computeCentroid(mask), {11, 2.5}), 0, 1e-12);
  EXPECT_TRUE(contains(mask, {12.4, 3.4}));
  EXPECT_FALSE(contains(mask, {12.5, 3}));
  EXPECT_DOUBLE_EQ(computeDistanceToRegion(mask, {15.5, 7.5}), 5);
  EXPECT_DOUBLE_EQ(computeDistanceToRegion(mask, {11, 2.5}), 0);
}

TEST(Region, ContainedGridPointsMatchArea) {
  Random random(2);
  for (int i = 0; i < 10; ++i) {
    Polygon star;
    for (int vertex_index = 0; vertex_index < 9; ++vertex_index) {
      star.vertices.push_back(Point{50, 50} +
                              makeUnitVector(toRadians(40 * vertex_index)) * random.sampleUniform(15, 45));
    }
    const Ellipse ellipse{
        {50, 50}, random.sampleUniform(50, 90), random.sampleUniform(20, 50), random.sampleUniform(0, 180)};
    for (const Region& region : {Region(star), Region(ellipse), Region(Box{10, 20, 1.0 + i, 40})}) {
      int inside_count = 0;
      for (int y = 0; y < 200; ++y) {
        for (int x = 0; x < 200; ++x) inside_count += contains(region, {x / 2.0 + 0.1, y / 2.0 + 0.1});
      }
      EXPECT_NEAR(inside_count / 4.0, computeArea(region), 0.01 * computeArea(region));
    }
  }
}

TEST(FindAoiIndex, PrefersSmallestContainingThenNearest) {
  const std::vector<Aoi> aois{{.name = "plate", .region = Box{0, 0, 100, 100}},
                              {.name = "egg", .region = Box{40, 40, 20, 20}},
                              {.name = "knife", .region = Box{120, 0, 10, 100}}};
  EXPECT_EQ(findAoiIndex(aois, {50, 50}, 15), 1);
  EXPECT_EQ(findAoiIndex(aois, {35, 50}, 15), 0);
  EXPECT_EQ(findAoiIndex(aois, {112, 50}, 15), 2);
  EXPECT_EQ(findAoiIndex(aois, {112, 50}, 5), std::nullopt);
}

TEST(RescaleRegion, PreservesPointContainment) {
  Random random(1);
  const Box from{0, 0, 100, 100};
  const Box to{10, -20, 300, 200};
  const PixelMask mask{{{40, 30, 20}, {41, 10, 70}, {42, 5, 3}}};
  for (const Region& region : std::vector<Region>{Box{20, 30, 40, 20}, Ellipse{{50, 50}, 70, 30, 35},
                                                  Polygon{{{5, 5}, {90, 20}, {40, 80}}}, mask}) {
    const Region scaled_region = rescaleRegion(region, from, to);
    EXPECT_NEAR(computeArea(scaled_region), 6 * computeArea(region), 1e-6 * computeArea(scaled_region));
    for (int i = 0; i < 2000; ++i) {
      const Point point{random.sampleUniform(0, 100), random.sampleUniform(0, 100)};
      EXPECT_EQ(contains(scaled_region, {3 * (point.x + 0.5) + 9.5, 2 * (point.y + 0.5) - 20.5}),
                contains(region, point));
    }
  }
}

TEST(RescalePoint, MapsPixelCentres) {
  EXPECT_EQ(rescalePoint({0, 1}, {2, 2}, {8, 4}), (Point{1.5, 2.5}));
  EXPECT_EQ(pixelFromCell({0, 1}, {4, 2}), (Point{1.5, 2.5}));
  EXPECT_EQ(cellFromPixel({1.5, 2.5}, {4, 2}), (Point{0, 1}));
}

}  // namespace
}  // namespace gazewright::inline core
