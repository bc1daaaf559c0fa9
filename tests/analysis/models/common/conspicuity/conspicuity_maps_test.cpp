#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "analysis/models/common/conspicuity/conspicuity_maps.h"
#include "analysis/models/common/conspicuity/selector.h"
#include "core/base/random.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"
#include "tests/support/files.h"

namespace gazewright::analysis {
namespace {

constexpr Point kTargetDeg{6, 5};
constexpr Point kDistractorDeg{14, 10};

// Returns the colour that a feature adds to a mid-grey background, given the offset from its centre in degrees.
using Feature = std::function<cv::Vec3d(Point)>;

cv::Vec3d makeGrey(double level) { return cv::Vec3d::all(level); }
double evaluateGaussian(Point offset, double sd_deg) { return std::exp(-squaredNorm(offset) / (2 * square(sd_deg))); }

// Stripes that run at an angle anticlockwise from the horizontal, with y down.
double evaluateStripes(Point offset, double angle_deg, double cycles_per_deg) {
  return std::cos(toRadians(360) * cycles_per_deg * dot(offset, makeUnitVector(toRadians(90 - angle_deg))));
}

Feature makeGrating(double angle_deg, double cycles_per_deg, double amplitude = 60) {
  return [=](Point offset) {
    return makeGrey(amplitude * evaluateGaussian(offset, 0.7) * evaluateStripes(offset, angle_deg, cycles_per_deg));
  };
}

Feature makeDisc(double radius_deg, const cv::Vec3d& colour) {
  return [=](Point offset) { return norm(offset) < radius_deg ? colour : makeGrey(0); };
}

Feature makeCross(double angle_deg) {
  return [=](Point offset) {
    const Point rotated_offset = rotatePoint(offset, makeUnitVector(toRadians(angle_deg)));
    return makeGrey(norm(offset) < 1.2 && std::min(std::abs(rotated_offset.x), std::abs(rotated_offset.y)) < 0.12 ? 90
                                                                                                                  : 0);
  };
}

cv::Vec3d evaluateSpeckle(Point offset) {
  Random pixel_random = Random(1).fork(std::lround(std::floor(offset.x * 8) * 1000 + std::floor(offset.y * 8)));
  return makeGrey(norm(offset) < 1 ? pixel_random.sampleUniform(-80, 80) : 0);
}

struct SyntheticScene {
  int map_number = 0;
  Feature target;
  Feature distractor;
  Feature background = [](Point) { return makeGrey(0); };
};

std::vector<SyntheticScene> makeSyntheticScenes() {
  const Feature horizontal_in_vertical = [](Point offset) {
    return makeGrey(norm(offset) < 0.8 ? 40 * (evaluateStripes(offset, 0, 2) - evaluateStripes(offset, 90, 2)) : 0);
  };
  return {
      {1, makeGrating(0, 1.5), makeGrating(90, 1.5, 90)},
      {2, makeGrating(45, 1.5), makeGrating(135, 1.5, 90)},
      {3, makeGrating(90, 1.5), makeGrating(0, 1.5, 90)},
      {4, makeGrating(135, 1.5), makeGrating(45, 1.5, 90)},
      // A patch with another orientation, and one that is only brighter.
      {5, horizontal_in_vertical, [](Point offset) { return makeGrey(70 * evaluateGaussian(offset, 0.9)); },
       [](Point position_deg) { return makeGrey(40 * evaluateStripes(position_deg, 90, 2)); }},
      // Many grey levels, and just two that are further apart.
      {6, evaluateSpeckle,
       [](Point offset) { return makeGrey(std::max(std::abs(offset.x), std::abs(offset.y)) < 1 ? 120 : 0); }},
      {7, [](Point offset) { return makeGrey(-70 * evaluateGaussian(offset, 0.3)); }, makeGrating(0, 3, 90)},
      // The same stripes on a dark and on a bright background.
      {8, makeGrating(0, 1, 30), makeGrating(0, 1, 30),
       [](Point position_deg) { return makeGrey(std::clamp(40 * (position_deg.x - 10.5), -90.0, 90.0)); }},
      {9, makeCross(45), makeCross(0)},
      {10, makeDisc(0.5, makeGrey(-50)), [](Point offset) { return makeGrey(offset.y > 0 ? 100 : 0); }},
      {11, makeDisc(0.6, makeGrey(50)), makeGrating(90, 2, 90)},
      {12, makeGrating(90, 0.6), makeGrating(90, 3)},
      {13, makeGrating(90, 1.75), makeGrating(90, 0.4)},
      {14, makeGrating(90, 3), makeGrating(90, 1)},
      {15, makeDisc(0.7, {60, -30, 0}), makeDisc(0.7, {-12, -12, 90})},
      {16, makeDisc(0.7, {-12, -12, 90}), makeDisc(0.7, {50, -50, 0})},
  };
}

QImage renderScene(const SyntheticScene& scene, double px_per_degree) {
  QImage image(qRound(20 * px_per_degree), qRound(15 * px_per_degree), QImage::Format_RGB32);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const Point position_deg = Point{x + 0.5, y + 0.5} / px_per_degree;
      const cv::Vec3b colour = makeGrey(128) + scene.background(position_deg) +
                               scene.target(position_deg - kTargetDeg) +
                               scene.distractor(position_deg - kDistractorDeg);
      image.setPixel(x, y, qRgb(colour[0], colour[1], colour[2]));
    }
  }
  return image;
}

Point selectFirstPointDeg(const SaliencyMap& map, Selector selector, double px_per_degree) {
  return (selectPoints(map, selector, px_per_degree, 7).front() + Point{0.5, 0.5}) / px_per_degree;
}

class ConspicuityMapTest : public testing::TestWithParam<int> {
 protected:
  [[nodiscard]] static SaliencyMap computeMap(double px_per_degree) {
    const SyntheticScene scene = makeSyntheticScenes().at(GetParam() - 1);
    return ConspicuityMaps(renderScene(scene, px_per_degree), px_per_degree)[scene.map_number - 1];
  }
};

TEST_P(ConspicuityMapTest, DetectsTargetAndIgnoresDistractor) {
  const SaliencyMap map = computeMap(16);
  for (const Selector selector : {Selector::WinnerTakeAll, Selector::Clustering}) {
    EXPECT_LT(distance(selectFirstPointDeg(map, selector, 16), kTargetDeg), 0.5);
  }
  float distractor_peak = 0;
  map.forEachCellWithin({cvRound(4 * kDistractorDeg.x), cvRound(4 * kDistractorDeg.y)}, 2 * 16,
                        [&](cv::Point cell) { distractor_peak = std::max(distractor_peak, map.cells(cell)); });
  EXPECT_LT(distractor_peak, 0.45);
  double min_value = 0;
  double max_value = 0;
  cv::minMaxLoc(map.cells, &min_value, &max_value);
  EXPECT_EQ(min_value, 0);
  EXPECT_NEAR(max_value, 1, 1e-6);
}

TEST_P(ConspicuityMapTest, IsInvariantToResolution) {
  EXPECT_LE(distance(selectFirstPointDeg(computeMap(13), Selector::WinnerTakeAll, 13),
                     selectFirstPointDeg(computeMap(26), Selector::WinnerTakeAll, 26)),
            0.5);
}

INSTANTIATE_TEST_SUITE_P(Conspicuity, ConspicuityMapTest, testing::Range(1, kMapCount + 1),
                         testing::PrintToStringParamName());

QImage makeUniformImage(QSize size, QColor colour, QImage::Format format = QImage::Format_RGB32) {
  QImage image(size, format);
  image.fill(colour);
  return image;
}

TEST(Conspicuity, IsZeroForUniformImage) {
  Random random(3);
  for (const QSize size : {QSize(1, 1), QSize(3, 200), QSize(333, 2), QSize(317, 211)}) {
    for (const double px_per_degree : {3.0, 23.7, 2000.0}) {
      const QImage image = makeUniformImage(size, QColor::fromRgb(static_cast<QRgb>(random.generateBits())));
      EXPECT_EQ(cv::countNonZero(ConspicuityMaps(image, px_per_degree).getStack()), 0)
          << size.width() << ' ' << px_per_degree;
    }
  }
}

TEST(Conspicuity, ColourMapsAreZeroForGreyImage) {
  const ConspicuityMaps maps(renderScene(makeSyntheticScenes()[5], 16).convertToFormat(QImage::Format_Grayscale8), 16);
  for (int index = 0; index < kMapCount; ++index)
    EXPECT_EQ(cv::countNonZero(maps[index].cells) > 0, index < 14) << index;
}

TEST(Conspicuity, IgnoresTransparentPixels) {
  QImage image = makeUniformImage({160, 120}, QColor(255, 0, 0, 0), QImage::Format_ARGB32);
  for (int x = 0; x < 80; ++x) image.setPixel(x, 60, qRgba(0, 255, 0, 0));
  const TemporaryDirectory temp_directory;
  writeImage(temp_directory / "transparent.png", image);
  const Stimulus stimulus = readStimulus(temp_directory / "transparent.png");
  EXPECT_EQ(cv::countNonZero(getConspicuityMaps({&stimulus, 16})->getStack()), 0);
}

TEST(Conspicuity, IsCachedPerImageAndScale) {
  const TemporaryDirectory temp_directory;
  writeImage(temp_directory / "a.png", renderScene(makeSyntheticScenes()[0], 16));
  const Stimulus stimulus = readStimulus(temp_directory / "a.png");
  const auto first = getConspicuityMaps({&stimulus, 16});
  EXPECT_EQ(getConspicuityMaps({&stimulus, 16}), first);
  EXPECT_EQ((*getConspicuityMaps({&stimulus, 32}))[0].cells.cols, 40);
  EXPECT_ERROR(getConspicuityMaps({&stimulus, 1}), "a.png: image size is 320 x 240 degrees at 1 pixels per degree");
}

}  // namespace
}  // namespace gazewright::analysis
