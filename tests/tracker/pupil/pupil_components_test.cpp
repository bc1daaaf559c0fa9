#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "tracker/pupil/bilinear_sampling.h"
#include "tracker/pupil/edge_fit.h"
#include "tracker/pupil/glints.h"
#include "tracker/pupil/networks.h"

namespace gazewright::tracker {
namespace {

// Draws with OpenCV at 8x resolution and downsamples, so that the result is independent of the synthetic eye.
void drawEllipse(GreyImage& image, const Ellipse& ellipse, double intensity) {
  GreyImage upsampled;
  cv::resize(image, upsampled, {}, 8, 8, cv::INTER_NEAREST);
  const cv::Point2f centre(ellipse.centre.x * 8 + 3.5, ellipse.centre.y * 8 + 3.5);
  cv::ellipse(upsampled,
              {centre, cv::Size2f(ellipse.major * 8, ellipse.minor * 8), static_cast<float>(ellipse.angle_deg)},
              intensity, cv::FILLED);
  cv::resize(upsampled, image, image.size(), 0, 0, cv::INTER_AREA);
}

TEST(EllipseMatrix, RoundTripsEllipse) {
  Random random(1);
  for (int i = 0; i < 50; ++i) {
    const Ellipse ellipse{
        {3, 4}, random.sampleUniform(11, 20), random.sampleUniform(2, 10), random.sampleUniform(-89, 89)};
    const EllipseMatrix matrix = EllipseMatrix::fromEllipse(ellipse);
    EXPECT_NEAR(matrix.toEllipse().major, ellipse.major, 1e-9);
    EXPECT_NEAR(matrix.toEllipse().minor, ellipse.minor, 1e-9);
    EXPECT_NEAR(matrix.toEllipse().angle_deg, ellipse.angle_deg, 1e-9);
    EXPECT_NEAR(norm(matrix.toUnit(ellipse.getBoundaryPoint(i))), 1, 1e-9);
  }
}

TEST(PatchSampler, AveragesAreasAndReplicatesBorder) {
  const GreyImage image({2, 4}, {0, 10, 20, 30, 40, 50, 60, 70});
  PatchSampler sampler;
  const auto sample_patch = [&](const SamplingWindow& window) {
    const std::span<float> patch = sampler.samplePatch(image, window);
    return std::vector(patch.begin(), patch.end());
  };
  EXPECT_THAT(sample_patch({{2, 1}, {0.5, 0.5}, 2}), testing::ElementsAre(25, 45));
  EXPECT_THAT(sample_patch({{3, 1}, {-1.5, -9}, 1}), testing::ElementsAre(0, 0, 5));
}

TEST(PatchSampler, ReproducesLinearRampAtAnyStep) {
  GreyImage ramp(90, 70);
  for (int y = 0; y < ramp.rows; ++y) {
    for (int x = 0; x < ramp.cols; ++x) ramp(y, x) = 2 * x + y;
  }
  Random random(1);
  PatchSampler sampler;
  for (const double step : {0.3, 1.0, 2.0, 3.0}) {
    const SamplingWindow window{
        {13, 18}, {random.sampleUniform(2, 9), step == 2 ? 2.5 : random.sampleUniform(2, 9)}, step};
    for (const auto [index, sample] : std::views::enumerate(sampler.samplePatch(ramp, window))) {
      const auto [row, column] = std::div(static_cast<int>(index), window.size.width);
      EXPECT_NEAR(sample, 2 * (window.origin.x + column * step) + window.origin.y + row * step, 1e-3) << step;
    }
  }
}

TEST(SampleBilinear, InterpolatesAndReplicatesBorder) {
  const GreyImage image({2, 2}, {0, 100, 200, 40});
  const std::array<float, kSampleBlockSize> x{0.5, 0.25, -7, 1e9, NAN};
  const std::array<float, kSampleBlockSize> y{0.5, 0, 0.5, -1e9, NAN};
  std::array<float, kSampleBlockSize> intensities{};
  sampleBilinear(image, x, y, intensities);
  EXPECT_THAT(std::span(intensities).first(5), testing::Pointwise(testing::FloatNear(1.01), {85, 25, 100, 100, 0}));
}

TEST(EdgeStrip, SamplesRowsFromInsideToOutside) {
  for (const double diameter : {16, 150}) {
    GreyImage ramp(256, 256);
    for (int x = 0; x < ramp.cols; ++x) ramp.col(x) = x;
    EdgeStrip strip;
    const std::span<float> intensities = strip.sampleStrip(ramp, EllipseMatrix::makeCircle({128.25, 128}, diameter));
    for (const int row : {0, EdgeStrip::kRowsPerRevolution / 2, EdgeStrip::kRowsPerRevolution}) {
      for (int i = 0; i < EdgeStrip::kWidth; ++i) {
        const double radius = diameter / 2 * (1 + (i - 7.5) / 16);
        const double x = 128.25 + (row % EdgeStrip::kRowsPerRevolution == 0 ? radius : -radius);
        EXPECT_NEAR(intensities[row * EdgeStrip::kWidth + i], x, diameter < 64 ? 0.01 : 0.51);  // Downsampling rounds.
      }
    }
  }
}

TEST(EdgeFinder, RecoversEllipseOccludedByLidAndGlint) {
  const Ellipse truth{{40.3, 39.6}, 40, 32, 30};
  GreyImage image(80, 80, 110);
  drawEllipse(image, truth, 30);
  drawEllipse(image, {truth.getBoundaryPoint(0.5), 6, 6}, 255);
  image.rowRange(0, 26) = 190;
  const EllipseMatrix prior = EllipseMatrix::fromEllipse({{41, 39}, 41, 31, 27});
  const EdgeFit fit = fitEdges(EdgeFinder(edge_regressor::getBuiltinNetwork()).findEdges(image, prior), prior, 2, {});
  EXPECT_LT(distance(fit.pupil.centre, truth.centre), 0.15);
  EXPECT_NEAR(fit.pupil.getMajorAxis(), truth.major, 0.3);
  EXPECT_NEAR(fit.pupil.getMinorAxis(), truth.minor, 0.3);
}

TEST(FitEdges, IgnoresOutlierEdges) {
  const Ellipse truth{{40.3, 39.6}, 40, 28, 70};
  std::vector<EdgePoint> edges(24);
  for (int i = 0; i < 24; ++i) edges[i] = {truth.getBoundaryPoint(toRadians(15 * i)) + Point{0, i < 3 ? 3.0 : 0}, 0.1};
  const EdgeFit fit = fitEdges(edges, EllipseMatrix::fromEllipse({{41, 39}, 41, 27, 66}), 2, {});
  EXPECT_LT(distance(fit.pupil.centre, truth.centre), 0.1);
  EXPECT_NEAR(fit.support, 21.0 / 24, 0.08);
  EXPECT_EQ(fitEdges({}, EllipseMatrix::fromEllipse(truth), 2, {}).support, 0);
}

TEST(FitEdges, RecoversCentreFromHalfOutlineWithShapePrior) {
  const Ellipse truth{{40, 40}, 44, 36, 0};
  PupilShapePrior shape_prior;
  for (int i = 0; i < 600; ++i) shape_prior.addObservation(EllipseMatrix::fromEllipse(truth));
  Random random(1);
  double error_with_prior_px = 0;
  double error_without_prior_px = 0;
  for (int iteration = 0; iteration < 50; ++iteration) {
    std::vector<EdgePoint> edges(11);
    for (int i = 0; i < 11; ++i) {
      edges[i] = {truth.getBoundaryPoint(toRadians(15 + 15 * i)) +
                      Point{random.sampleNormal(0, 0.3), random.sampleNormal(0, 0.3)},
                  0.3};
    }
    const EllipseMatrix prior = EllipseMatrix::makeCircle({40, 39}, 41);
    error_with_prior_px += distance(fitEdges(edges, prior, 5, shape_prior).pupil.centre, truth.centre) / 50;
    error_without_prior_px += distance(fitEdges(edges, prior, 5, {}).pupil.centre, truth.centre) / 50;
  }
  EXPECT_LT(error_with_prior_px, 0.5);
  EXPECT_LT(error_with_prior_px, error_without_prior_px / 3);
}

TEST(FindGlints, DetectsSpotsButNotLines) {
  GreyImage image(80, 80, 60);
  const Point spot{33.3, 44.7};
  drawEllipse(image, {spot, 4, 4}, 255);
  image.row(25) = 255;
  const std::vector<Point> glints = findGlints(image, EllipseMatrix::makeCircle({40, 40}, 30));
  ASSERT_EQ(glints.size(), 1);
  EXPECT_LT(distance(glints[0], spot), 0.1);
}

TEST(FindGlints, IsUnbiasedByAdjacentReflectionOrPupilEdge) {
  GreyImage image(120, 120, 120);
  drawEllipse(image, {{60, 60}, 50, 50}, 30);
  const Point touched{50.3, 62.6};
  const Point on_edge{84.8, 58.2};
  drawEllipse(image, {touched + Point{0, 7}, 16, 10}, 255);
  for (const Point glint : {touched, on_edge}) drawEllipse(image, {glint, 5, 5}, 255);
  const std::vector<Point> glints = findGlints(image, EllipseMatrix::makeCircle({60, 60}, 50));
  for (const Point glint : {touched, on_edge}) {
    EXPECT_THAT(glints,
                testing::Contains(testing::Truly([&](Point detected) { return distance(detected, glint) < 0.25; })));
  }
}

}  // namespace
}  // namespace gazewright::tracker
