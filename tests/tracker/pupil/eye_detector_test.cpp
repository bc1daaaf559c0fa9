#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "app/train/pupil/eye_example.h"
#include "app/train/pupil/pupil_training.h"
#include "core/base/csv_reader.h"
#include "tests/support/files.h"
#include "tracker/pupil/eye_detector.h"
#include "tracker/synthetic_eye/simulated_camera.h"
#include "tracker/video/frame_file.h"

namespace gazewright::tracker {
namespace {

// A synthetic face with sensor noise, for any frame size, pupil position and pupil diameter.
struct SyntheticFace {
  Size size{320, 240};
  Point centre{150.25, 125.5};
  double diameter_px = 36;
  FaceAppearance face;
  EyeballAppearance eyeball{.lights = {{{0.1, 0.1}}}};
  Lids lids;

  [[nodiscard]] GreyImage renderFrame() const {
    const EyeView view{size, centre, diameter_px / EyeballPose().pupil_mm};
    GreyImage image = Eyeball(eyeball).renderImage(renderFace(face, lids, view), {}, view);
    cv::Mat1s noise(image.size());
    cv::RNG(face.seed).fill(noise, cv::RNG::NORMAL, 0, 2);
    cv::add(image, noise, image, cv::noArray(), CV_8U);
    return image;
  }
};

double computeCentreErrorPx(const GreyImage& frame, Point centre) {
  const std::optional<Ellipse> pupil = EyeDetector().detectFeatures(frame).pupil;
  return pupil ? distance(pupil->centre, centre) : INFINITY;
}

TEST(EyeDetector, DetectsPupilsOf10To200PxAtAnyFrameSize) {
  for (const double diameter : {10, 14, 25, 60, 120, 200}) {
    const int crop_side_px = static_cast<int>(2.4 * diameter);
    for (const Size size : {Size{crop_side_px, crop_side_px}, {640, 480}, {1280, 720}}) {
      const SyntheticFace synthetic_face{.size = size, .centre = size.getCentre() * 0.9, .diameter_px = diameter};
      const std::optional<Ellipse> pupil = EyeDetector().detectFeatures(synthetic_face.renderFrame()).pupil;
      EXPECT_TRUE(pupil) << diameter << " in " << size.width;
      if (!pupil) continue;
      EXPECT_LT(distance(pupil->centre, synthetic_face.centre), 0.15 + 0.002 * diameter)
          << diameter << " in " << size.width;
      EXPECT_NEAR(pupil->major, diameter, 0.4 + 0.01 * diameter) << size.width;
    }
  }
}

TEST(EyeDetector, ToleratesMascaraOcclusionLowContrastAndEdgeGlint) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const SyntheticFace baseline{.face = {.seed = seed}};
    SyntheticFace mascara = baseline;
    mascara.face.upper_mm = 4;
    mascara.face.upper_lashes = {
        .count = 90, .length_mm = 6, .width_mm = 0.2, .intensity = 20, .lift = -0.7, .liner = 0.8};
    SyntheticFace drooping = baseline;
    drooping.face.upper_mm = 1.2;  // The lid covers the top fifth of the pupil's height.
    SyntheticFace low_contrast = baseline;
    low_contrast.eyeball.pupil_intensity = 0.85 * low_contrast.eyeball.iris_intensity;
    SyntheticFace edge_glint = baseline;
    edge_glint.eyeball.lights = {{makeUnitVector(static_cast<double>(seed)) * 0.5, 0.35}};
    EXPECT_LT(computeCentreErrorPx(mascara.renderFrame(), baseline.centre), 1) << seed;
    EXPECT_LT(computeCentreErrorPx(drooping.renderFrame(), baseline.centre), 0.5) << seed;
    EXPECT_LT(computeCentreErrorPx(low_contrast.renderFrame(), baseline.centre), 0.3) << seed;
    EXPECT_LT(computeCentreErrorPx(edge_glint.renderFrame(), baseline.centre), 0.2) << seed;
  }
}

// The test draws its own spectacles, so that they are independent of the training images.
TEST(EyeDetector, ToleratesSpectaclesAndReflections) {
  const SyntheticFace synthetic_face{.size = {640, 480}, .centre = {300.4, 250.7}};
  const GreyImage base_frame = synthetic_face.renderFrame();
  for (int i = 0; i < 8; ++i) {
    GreyImage frame = base_frame * 0.6 + 70;
    cv::ellipse(frame, {{320, 240}, {480, 340}, 0}, 15, 18, cv::LINE_AA);
    cv::circle(frame, {70, 230}, 20, 10, cv::FILLED, cv::LINE_AA);
    GreyImage flares(frame.size(), 0);
    for (const double distance_px : {18, 70, 110}) {
      const Point position = synthetic_face.centre + makeUnitVector(i + distance_px) * distance_px;
      cv::circle(flares, {cvRound(position.x), cvRound(position.y)}, 8, 255, cv::FILLED);
    }
    GreyImage glow;
    cv::GaussianBlur(flares, glow, {}, 6);
    EXPECT_LT(computeCentreErrorPx(frame + flares + glow / 2, synthetic_face.centre), 0.4) << i;
  }
}

// Uses synthetic eyes outside the training set, many of them closed or barely visible.
TEST(EyeDetector, ConfidenceIsCalibrated) {
  struct ConfidenceBin {
    int count = 0;
    double confidence_sum = 0;
    double correct_count = 0;
  };
  std::array<ConfidenceBin, 2> bins;
  EyeDetector detector;
  for (int i = 0; i < 700; ++i) {
    Random random = Random(2).fork(i);
    const train::EyeExample example = train::makeSyntheticExample(random);
    detector.reset();
    const EyeFeatures detected = detector.detectFeatures(example.image);
    if (!detected.pupil || example.visibility == train::EyeExample::Ambiguous) continue;
    ConfidenceBin& bin = bins.at(detected.confidence > 0.9 ? 1 : 0);
    ++bin.count;
    bin.confidence_sum += detected.confidence;
    const bool is_near = distance(detected.pupil->centre, example.pupil.value().centre) < 0.2 * example.scale_px;
    if (is_near && example.visibility == train::EyeExample::Visible) ++bin.correct_count;
  }
  ASSERT_GT(std::min(bins[0].count, bins[1].count), 30);
  EXPECT_NEAR(bins[0].correct_count / bins[0].count, bins[0].confidence_sum / bins[0].count, 0.15);
  EXPECT_NEAR(bins[1].correct_count / bins[1].count, bins[1].confidence_sum / bins[1].count, 0.025);
}

TEST(EyeDetector, TracksPursuitSaccadesAndDilationWithoutLag) {
  SimulatedEyeCamera camera(5);
  EyeDetector detector;
  for (int i = 0; i < 150; ++i) {
    const EyePose pose{.gaze_deg = {0.1 * i - (i % 40 < 20 ? 12 : 0), 0.02 * i}, .pupil_mm = 4 + std::sin(0.05 * i)};
    const Ellipse detected = detector.detectFeatures(camera.renderFrame(pose)).pupil.value();
    EXPECT_LT(distance(detected.centre, camera.projectPupil(pose).centre), 0.15) << i;
    EXPECT_NEAR(detected.major, camera.projectPupil(pose).major, 0.4) << i;
  }
}

TEST(EyeDetector, ToleratesTornFrames) {
  SimulatedEyeCamera camera(6);
  EyeDetector detector;
  Random random(1);
  for (int i = 0; i < 100; ++i) {
    const Point centre = camera.projectPupil({}).centre;
    EXPECT_LT(distance(detector.detectFeatures(camera.renderFrame({})).pupil.value().centre, centre), 0.3);
    GreyImage torn = camera.renderFrame({});
    const int tear_row = static_cast<int>(random.sampleIndex(torn.rows));
    cv::RNG(i).fill(torn.rowRange(tear_row, torn.rows), cv::RNG::UNIFORM, 0, i % 2 == 0 ? 256 : 1);
    const std::optional<Ellipse> pupil = detector.detectFeatures(torn).pupil;
    if (tear_row < centre.y - 20) {
      EXPECT_FALSE(pupil) << i;
    } else if (tear_row > centre.y + 20) {
      EXPECT_LT(distance(pupil.value().centre, centre), 0.5) << i;
    }
  }
}

TEST(EyeDetector, ReacquiresPupilImmediatelyAfterBlink) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SimulatedEyeCamera camera(seed);
    EyeDetector detector;
    EXPECT_GT(detector.detectFeatures(camera.renderFrame({.gaze_deg = {-24, 0}})).confidence, 0.9);
    for (int i = 0; i < 3; ++i) EXPECT_FALSE(detector.detectFeatures(camera.renderFrame({.openness = 0})).pupil);
    for (const EyePose& pose : {EyePose{{24, 15}, {3, 0}}, EyePose{{-24, -15}, {-3, 0}}}) {
      const EyeFeatures detected = detector.detectFeatures(camera.renderFrame(pose));
      EXPECT_LT(distance(detected.pupil.value().centre, camera.projectPupil(pose).centre), 0.3);
    }
  }
}

TEST(EyeDetector, TracksSameEyeAcrossBlinks) {
  SimulatedEyeCamera camera(2);
  EyeDetector detector;
  std::optional<Point> first_centre;
  for (int i = 0; i < 130; ++i) {
    GreyImage frame;
    const EyePose pose{.openness = i % 25 == 24 ? 0.0 : 1};
    cv::hconcat(camera.renderFrame(pose), camera.renderFrame(pose), frame);
    if (pose.openness == 0) {
      EXPECT_FALSE(detector.detectFeatures(frame).pupil);
      continue;
    }
    const Point centre = detector.detectFeatures(frame).pupil.value().centre;
    first_centre = first_centre.value_or(centre);
    ASSERT_LT(distance(centre, *first_centre), 1) << i;
  }
}

TEST(EyeDetector, FindsTheEyeThatIsNotExcluded) {
  const SyntheticFace eye;
  GreyImage frame;
  cv::hconcat(eye.renderFrame(), eye.renderFrame(), frame);
  EyeDetector detector;
  for (const double offset_px : {0, 320, 0}) {
    detector.reset();
    detector.excludeEye(Ellipse{eye.centre + Point{320 - offset_px, 0}, eye.diameter_px, eye.diameter_px});
    EXPECT_LT(distance(detector.detectFeatures(frame).pupil.value().centre, eye.centre + Point{offset_px, 0}), 0.3);
  }
}

TEST(EyeDetector, ReportsNoPupilInFramesWithoutEye) {
  SimulatedEyeCamera camera(3);
  EyeDetector detector;
  cv::RNG random(1);
  for (const cv::Size size : {cv::Size(0, 0), {1, 1}, {15, 400}, {16, 16}, {3000, 17}, {97, 61}, {640, 480}}) {
    GreyImage noise(size);
    if (!noise.empty()) random.fill(noise, cv::RNG::UNIFORM, 0, 256);
    for (const GreyImage& frame : {GreyImage(size, 0), GreyImage(size, 255), noise}) {
      ASSERT_TRUE(detector.detectFeatures(camera.renderFrame({})).pupil);
      EXPECT_FALSE(detector.detectFeatures(frame).pupil) << size;
      detector.reset();
      EXPECT_FALSE(detector.detectFeatures(frame).pupil) << size;
    }
  }
}

TEST(EyeDetector, ResetRestoresInitialState) {
  SimulatedEyeCamera camera(4);
  const GreyImage frame = camera.renderFrame({.gaze_deg = {2, 1}});
  EyeDetector used_detector;
  EXPECT_TRUE(used_detector.detectFeatures(camera.renderFrame({.pupil_mm = 6})).pupil);
  used_detector.reset();
  EXPECT_EQ(used_detector.detectFeatures(frame), EyeDetector().detectFeatures(frame));
}

TEST(EyeDetector, DetectsPupilsOfHeldOutSubject) {
  SKIP_WITHOUT_SHARED_DATA();
  const Path directory = getSharedDataPath("eyes/meye_human");
  CsvReader csv(directory / "labels.csv", {"file", "cx", "cy", "subject"});
  int count = 0;
  int detected_count = 0;
  while (csv.readRow()) {
    if (csv.getText(csv.findColumn("subject")) != train::PupilTrainingOptions().held_out_subjects.front()) continue;
    if (!csv.getNumber(csv.findColumn("cx"))) continue;
    const Point label{csv.getRequiredNumber(csv.findColumn("cx")), csv.getRequiredNumber(csv.findColumn("cy"))};
    const auto pupil =
        EyeDetector().detectFeatures(readGreyImage(directory / csv.getText(csv.findColumn("file")))).pupil;
    ++count;
    if (pupil && distance(pupil->centre, label) <= 5) ++detected_count;
  }
  EXPECT_GT(count, 100);
  EXPECT_GE(detected_count, 0.97 * count);
}

TEST(EyeDetector, ReturnsToLockedEyeAfterBlink) {
  const SyntheticFace face;
  const GreyImage open_eye = face.renderFrame();
  const GreyImage closed_eye(open_eye.size(), 130);
  const auto join_eyes = [](const GreyImage& left, const GreyImage& right) {
    GreyImage frame;
    cv::hconcat(left, right, frame);
    return frame;
  };
  EyeDetector detector;
  detector.lockEye(detector.detectFeatures(join_eyes(open_eye, closed_eye)).pupil.value());
  for (int i = 0; i < 50; ++i) EXPECT_FALSE(detector.detectFeatures(join_eyes(closed_eye, closed_eye)).pupil);
  EXPECT_GT(detector.detectFeatures(join_eyes(closed_eye, open_eye)).pupil.value().centre.x, face.size.width);
  EXPECT_LT(distance(detector.detectFeatures(join_eyes(open_eye, open_eye)).pupil.value().centre, face.centre), 1);
}

}  // namespace
}  // namespace gazewright::tracker
