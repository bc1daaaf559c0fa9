#include "analysis/models/com/scanpath_generator.h"

#include <gmock/gmock.h>

#include <QPainter>
#include <opencv2/imgproc.hpp>

namespace gazewright::analysis::com {
namespace {

// Returns discs on grey, at the native retina size and 16 pixels per degree.
Retina makeDiscRetina(const std::vector<Point>& centres_px) {
  QImage image(485, 365, QImage::Format_RGB32);
  image.fill(QColor(120, 120, 120));
  QPainter painter(&image);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(40, 160, 60));
  for (const Point centre : centres_px) painter.drawEllipse(QPointF(centre.x, centre.y), 20, 20);
  return Retina::fromImage(image, 16);
}

float getValueAt(const cv::Mat1f& plane, Point retina_px) {
  return plane(findNearestPixel(rescalePoint(retina_px, {485, 365}, getPlaneSize(plane)), getPlaneSize(plane)));
}

TEST(Inhibition, DecaysAtPublishedRate) {
  const auto parameters = loadParameters({});
  ScanpathGenerator generator(makeDiscRetina({{60, 60}, {240, 60}, {420, 60}, {60, 300}, {240, 300}}), *parameters,
                              {.use_recentring = false});
  const Point first_px = generator.executeSaccade().getFixationPx();
  const float initial_inhibition = getValueAt(generator.getInhibition(), first_px);
  EXPECT_GT(initial_inhibition, getValueAt(generator.getMap(), first_px));
  for (int cycle = 1; cycle <= 4; ++cycle) {
    EXPECT_GT(distance(generator.executeSaccade().getFixationPx(), first_px), 100);
    EXPECT_NEAR(getValueAt(generator.getInhibition(), first_px), initial_inhibition * std::exp(-0.03 * cycle), 1e-5);
  }
}

// About thirty weak peaks are always available, so only decay can cause a return to the strong peak. Its height of 1
// exceeds theirs again once 1.5 exp(-0.03 t) is less than the difference.
TEST(Inhibition, AllowsReturnAfterDecay) {
  QImage image(485, 365, QImage::Format_RGB32);
  image.fill(QColor(100, 100, 100));
  QPainter painter(&image);
  for (int i = 0; i < 35; ++i) {
    painter.fillRect(20 + i % 7 * 68, 20 + i / 7 * 68, 29, 29, i == 17 ? QColor(255, 255, 255) : QColor(170, 170, 170));
  }
  const Point strong_px{238, 170};
  const auto parameters = loadParameters({});
  ScanpathGenerator generator(Retina::fromImage(image, 16), *parameters,
                              {.use_adaptation = false, .use_amplitude_preference = false, .use_recentring = false});
  ASSERT_LT(distance(generator.executeSaccade().getFixationPx(), strong_px), 2);
  int cycles_until_return = 0;
  double runner_up_height = 0;
  for (SaccadeResult saccade = generator.executeSaccade();
       distance(saccade.getFixationPx(), strong_px) > 2 && cycles_until_return < 30; ++cycles_until_return) {
    saccade = generator.executeSaccade();
    runner_up_height = saccade.candidates.at(1).height;
  }
  EXPECT_GT(runner_up_height, 0.05);
  EXPECT_NEAR(cycles_until_return, std::log(1.5 / (1 - runner_up_height)) / 0.03, 1);
  EXPECT_LT(cycles_until_return, 30);
}

TEST(Inhibition, FixationRepeatsWhenDisabled) {
  const auto parameters = loadParameters({});
  ScanpathGenerator generator(makeDiscRetina({{100, 100}, {400, 300}}), *parameters,
                              {.use_amplitude_preference = false, .use_inhibition = false});
  const Point first_px = generator.executeSaccade().getFixationPx();
  EXPECT_EQ(generator.executeSaccade().getFixationPx(), first_px);
}

TEST(ScanpathGenerator, SelectsCandidateByAmplitudeLikelihood) {
  const std::vector<Point> discs_px{{242, 120}, {110, 182}, {450, 270}};  // 3.9, 8.3 and 14.1 degrees from the centre.
  for (const Point disc_px : discs_px) {
    ComParameters parameters = *loadParameters({});
    parameters.saccade_preference = {distance(disc_px, {242, 182}) / 16, 1};
    ScanpathGenerator generator(makeDiscRetina(discs_px), parameters, {.use_recentring = false});
    const SaccadeResult saccade = generator.executeSaccade();
    EXPECT_EQ(saccade.candidates.size(), 3);
    EXPECT_LT(distance(saccade.getFixationPx(), disc_px), 2);
  }
}

TEST(ScanpathGenerator, RefitsWeightsOnlyIfTeacherFollowsFixation) {
  const auto parameters = loadParameters({});
  const Retina retina = makeDiscRetina({{60, 60}, {420, 300}});
  ScanpathGenerator fixed(retina, *parameters, {});
  ScanpathGenerator following(retina, *parameters, {.teacher_follows_fixation = true});
  const LayerWeights initial_weights = fixed.getWeights();
  EXPECT_EQ(following.getWeights(), initial_weights);
  fixed.executeSaccade();
  EXPECT_EQ(fixed.getWeights(), initial_weights);
  const Point peak =
      rescalePoint(following.executeSaccade().getFixationPx(), retina.size(), getPlaneSize(following.getMap()));
  EXPECT_EQ(following.getWeights(),
            fitLayerWeights(following.getLayers(), makeTeacherMap(following.getMap().size(), peak)));
  EXPECT_NE(following.getWeights(), initial_weights);
}

TEST(Segmentation, TreatsShadowsAsBackgroundForAnyColour) {
  for (const cv::Vec3b& background : {cv::Vec3b(190, 150, 110), cv::Vec3b(60, 90, 170), cv::Vec3b(128, 128, 128)}) {
    cv::Mat3b rgb(200, 300, background);
    rgb(cv::Rect(100, 60, 80, 40)) = background * 0.6;
    rgb(cv::Rect(60, 50, 41, 61)) = cv::Vec3b(200, 30, 30);
    const Segmentation segmentation(rgb, 110);
    const auto cluster = segmentation.findNearestCluster({105, 80}, 10);
    ASSERT_TRUE(cluster);
    EXPECT_EQ(cluster->bounds, cv::Rect(60, 50, 41, 61));
    EXPECT_LT(distance(cluster->centroid_px, {80, 80}), 0.01);
    EXPECT_FALSE(segmentation.findNearestCluster({150, 80}, 10));
  }
}

TEST(Segmentation, MergesFragmentsButNotObjects) {
  cv::Mat3b rgb(200, 300, cv::Vec3b(128, 128, 128));
  for (const int left : {60, 90}) rgb(cv::Rect(left, 50, 12, 40)) = cv::Vec3b(200, 30, 30);
  EXPECT_EQ(Segmentation(rgb, 110).findNearestCluster({65, 70}, 0).value().bounds.width, 42);
  EXPECT_EQ(Segmentation(rgb, 50).findNearestCluster({65, 70}, 0).value().bounds.width, 12);
}

TEST(Segmentation, DistinguishesDarkObjectFromSoftShadow) {
  cv::Mat3b rgb(200, 300, cv::Vec3b(220, 220, 220));
  rgb(cv::Rect(180, 60, 60, 60)) = cv::Vec3b(110, 110, 110);
  cv::GaussianBlur(rgb, rgb, {}, 4);
  rgb(cv::Rect(60, 50, 41, 61)) = cv::Vec3b(110, 110, 110);
  const Segmentation segmentation(rgb, 110);
  EXPECT_LT(distance(segmentation.findNearestCluster({70, 70}, 0).value().centroid_px, {80, 80}), 0.1);
  EXPECT_FALSE(segmentation.findNearestCluster({210, 90}, 50));
}

}  // namespace
}  // namespace gazewright::analysis::com
