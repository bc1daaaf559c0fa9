#include <apriltag/tag36h11.h>
#include <gmock/gmock.h>

#include <QPainter>
#include <memory>

#include "core/base/random.h"
#include "tests/devices/simulated_tracker.h"
#include "tests/support/files.h"
#include "tests/tracker/sources/source_reader.h"
#include "tracker/sources/pupil_core/pupil_core_source.h"
#include "tracker/sources/pupil_core/pupil_messages.h"
#include "tracker/sources/pupil_core/pupil_remote.h"
#include "tracker/sources/pupil_core/surface_tags.h"

namespace gazewright::tracker {
namespace {

using namespace std::string_literals;

// {"gaze_on_surfaces": [{topic, timestamp: 2, confidence: 0, norm_pos: [0, 1]},
//                       {topic, timestamp: 1, confidence: 1, norm_pos: [0.25, 1]}]}
std::string makeSurfacePayload() {
  return "\x81\xb0gaze_on_surfaces\x92"
         "\x84\xa5topic\xb6gaze.3d.01._on_surface\xa9timestamp\x02\xaa"
         "confidence\x00\xa8norm_pos\x92\x00\x01"
         "\x84\xa5topic\xb5gaze.3d.0._on_surface\xa9timestamp\x01\xaa"
         "confidence\x01\xa8norm_pos\x92\xca\x3e\x80\x00\x00\x01"s;
}

NetworkAddress getPupilAddress(const SimulatedTracker& simulated) {
  return parsePupilAddress(parseGazeSource(simulated.getSourceSpec()).argument.value());
}

TEST(ParseSurfaceGaze, SortsEntriesAndAppliesConfidence) {
  const std::vector<SurfaceGaze> entries = parseSurfaceGaze(makeSurfacePayload());
  EXPECT_THAT(entries, testing::ElementsAre(testing::FieldsAre(1000, Eye::Right, Point{0.25, 1}),
                                            testing::FieldsAre(2000, Eye::Mean, std::nullopt)));
}

TEST(ParseSurfaceGaze, SkipsCorruptPayloads) {
  const std::string payload = makeSurfacePayload();
  for (std::size_t size = 0; size < payload.size(); ++size)
    EXPECT_TRUE(parseSurfaceGaze(payload.substr(0, size)).empty());
  EXPECT_TRUE(parseSurfaceGaze(std::string(100'000, '\x91')).empty());
  EXPECT_TRUE(parseSurfaceGaze("\xdd\xff\xff\xff\xff").empty());
  Random random(5);
  for (int index = 0; index < 5000; ++index) {
    std::string corrupt = payload;
    corrupt[random.generateBits() % corrupt.size()] = static_cast<char>(random.generateBits());
    ASSERT_LE(parseSurfaceGaze(corrupt).size(), 2);
    ASSERT_FALSE(parsePupilDatum(corrupt));
  }
}

TEST(SurfaceTags, DetectorFindsIdsAtCornersOfSurface) {
  constexpr Size kSizePx{1366, 768};
  QImage screen(kSizePx.width, kSizePx.height, QImage::Format_RGB32);
  screen.fill(Qt::gray);
  for (const SurfaceTag& tag : renderSurfaceTags(kSizePx)) QPainter(&screen).drawImage(tag.top_left_px, tag.pixels);
  screen.convertTo(QImage::Format_Grayscale8);

  const std::unique_ptr<apriltag_family_t, decltype(&tag36h11_destroy)> family(tag36h11_create(), tag36h11_destroy);
  const std::unique_ptr<apriltag_detector_t, decltype(&apriltag_detector_destroy)> detector(apriltag_detector_create(),
                                                                                            apriltag_detector_destroy);
  apriltag_detector_add_family_bits(detector.get(), family.get(), 0);
  image_u8_t image{screen.width(), screen.height(), static_cast<int>(screen.bytesPerLine()), screen.bits()};
  const std::unique_ptr<zarray_t, decltype(&apriltag_detections_destroy)> detections(
      apriltag_detector_detect(detector.get(), &image), apriltag_detections_destroy);
  ASSERT_EQ(zarray_size(detections.get()), 4);
  const QRectF surface = getSurfaceArea(kSizePx);
  const std::array corners{surface.topLeft(), surface.topRight(), surface.bottomRight(), surface.bottomLeft()};
  for (int index = 0; index < 4; ++index) {
    apriltag_detection_t* detection = nullptr;
    zarray_get(detections.get(), index, static_cast<void*>(&detection));
    ASSERT_EQ(detection->id, index);
    double min_distance_px = INFINITY;
    for (const auto& [x, y] : detection->p)
      min_distance_px = std::min(min_distance_px, distance({x, y}, {corners[index].x(), corners[index].y()}));
    EXPECT_LT(min_distance_px, 1);
  }
}

TEST(PupilCoreSource, DeliversSurfaceGazeAndBothPupilsOnLocalClock) {
  SimulatedTracker simulated({.kind = SourceKind::PupilCore, .clock_offset_ms = -4e7});
  simulated.setGaze({200, 100});
  SourceReader reader{connectToPupilCapture(getPupilAddress(simulated), {}, {1366, 768})};
  EXPECT_TRUE(reader.source->needsSurfaceTags());
  ASSERT_TRUE(reader.waitForMoreSamples(60));
  const TrackerSample& sample = reader.samples.back().gaze;
  EXPECT_LT(distance(sample[Eye::Mean].position.value(), {200, 100}), 3);
  EXPECT_EQ(sample[Eye::Left].pupil_size, sample[Eye::Right].pupil_size);
  EXPECT_NEAR(sample.time_ms, simulated.getTrueTimeMs(sample[Eye::Left].pupil_size.value(), sample.time_ms), 3);
}

TEST(PupilCoreSource, NamesOtherSurface) {
  const SimulatedTracker simulated({.kind = SourceKind::PupilCore, .name = "screen 2"});
  SourceReader reader{connectToPupilCapture(getPupilAddress(simulated), {.surface = "screen"}, {1366, 768})};
  EXPECT_TRUE(reader.waitForAlarm(R"(the surface "screen 2", but not "screen")"));
  EXPECT_TRUE(reader.samples.empty());
}

TEST(PupilCoreSource, ReportsServerOfAnotherProtocol) {
  const SimulatedTracker simulated({.kind = SourceKind::OpenGaze});
  EXPECT_ERROR(connectToPupilCapture(getPupilAddress(simulated), {}, {1366, 768}),
               "cannot connect to Pupil Capture at 127.0.0.1:");
}

}  // namespace
}  // namespace gazewright::tracker
