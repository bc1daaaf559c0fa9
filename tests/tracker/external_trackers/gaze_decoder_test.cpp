#include "tracker/sources/lsl/gaze_decoder.h"

#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "tests/support/files.h"

namespace gazewright::tracker {
namespace {

constexpr ScreenGeometry kDecoderScreen{{1000, 500}, 500, 250, 600};

GazeDecoder makeDecoder(const std::string& name, std::vector<XdfChannel> channels, std::string_view assignments = "") {
  return {{.name = name, .type = "gaze", .channels = std::move(channels)}, parseChannelMapping(assignments)};
}

TrackerSample decodeValues(const GazeDecoder& decoder, const std::vector<double>& values) {
  return decoder.decodeSample(0, values, kDecoderScreen);
}

TEST(GazeDecoder, ReadsEyeLink) {
  std::vector<XdfChannel> channels;
  for (const char* label : {"leftEyeX", "leftEyeY", "rightEyeX", "rightEyeY", "leftPupilArea", "rightPupilArea",
                            "pixelsPerDegreeX", "pixelsPerDegreeY", "eyelink_timestamp", "LSL_timestamp"}) {
    channels.push_back({label, "", "eyetracking"});
  }
  const GazeDecoder decoder = makeDecoder("EyeLink", channels);
  EXPECT_EQ(decoder.getProfileName(), "EyeLink");
  EXPECT_EQ(decoder.getPupilUnit(), PupilUnit::EyeLinkArea);
  const std::vector<double> values{300, 200, 0, 0, 950, 0, 35, 35, 123456, 7};
  EXPECT_THAT(decodeValues(decoder, values).eyes,
              testing::ElementsAre(EyeSample(), EyeSample{Point{300, 200}, 950}, EyeSample()));
  EXPECT_EQ(decoder.findTrackerTimeMs(values), 123456);
  EXPECT_EQ(decodeValues(decoder, {-32768, -32768, 1e8, 1e8, 0, 0, 35, 35, 1, 7}), TrackerSample());
  EXPECT_EQ(makeDecoder("EyeLink", channels, decoder.formatMapping()).formatMapping(), decoder.formatMapping());
}

TEST(GazeDecoder, ReadsTobiiProAsFractions) {
  const GazeDecoder decoder = makeDecoder("Tobii", {{"left_x", "left", "screenx", "screencoords"},
                                                    {"left_y", "left", "screeny", "screencoords"},
                                                    {"left_pupil", "left", "pupilsize"},
                                                    {"right_x", "right", "screenx", "screencoords"},
                                                    {"right_y", "right", "screeny", "screencoords"},
                                                    {"right_pupil", "right", "pupilsize"}});
  EXPECT_EQ(decoder.getPupilUnit(), PupilUnit::Millimetres);
  EXPECT_THAT(decodeValues(decoder, {NAN, NAN, NAN, 0.25, 0.125, 3}).eyes,
              testing::ElementsAre(EyeSample(), EyeSample(), EyeSample{Point{249.5, 62}, 3}));
}

TEST(GazeDecoder, ReadsRenamedStreamEngine) {
  const GazeDecoder decoder =
      makeDecoder("Room 2", {{"x", "", "screen", "normalized"}, {"y", "", "screen", "normalized"}});
  EXPECT_EQ(decoder.getProfileName(), "Tobii Stream Engine");
  EXPECT_EQ(decodeValues(decoder, {1, 0.5})[Eye::Mean].position, (Point{999.5, 249.5}));
}

TEST(GazeDecoder, ReadsSmiWithConfidence) {
  const GazeDecoder decoder = makeDecoder("iViewX", {{"Screen_X_left", "left", "screenx", "pixels"},
                                                     {"Screen_Y_left", "left", "screeny", "pixels"},
                                                     {"Diameter_left", "left", "diameter", "millimeters"},
                                                     {"Confidence_left", "left", "confidence"}});
  EXPECT_EQ(decoder.getProfileName(), "SMI iView X");
  EXPECT_EQ(decodeValues(decoder, {10, 20, 4, 1})[Eye::Left], (EyeSample{Point{10, 20}, 4}));
  EXPECT_EQ(decodeValues(decoder, {10, 20, 4, 0}), TrackerSample());
}

TEST(GazeDecoder, ReadsTittaWithItsGazeValidityFlag) {
  const GazeDecoder decoder =
      makeDecoder("Tobii_gaze", {{"x.position_on_display_area.gaze_point.left_eye", "left", "screenx", "normalized"},
                                 {"y.position_on_display_area.gaze_point.left_eye", "left", "screeny", "normalized"},
                                 {"x.position_in_user_coordinates.gaze_point.left_eye", "left", "intersectionx", "mm"},
                                 {"valid.gaze_point.left_eye", "left", "validflag", "bool"},
                                 {"diameter.pupil.left_eye", "left", "diameter", "mm"},
                                 {"valid.pupil.left_eye", "left", "validflag", "bool"},
                                 {"diameter.eye_openness.left_eye", "left", "eyeliddistance", "mm"}});
  EXPECT_EQ(decoder.getProfileName(), "Titta");
  EXPECT_EQ(decodeValues(decoder, {0.5, 0.25, 77, 1, 3.5, 1, 11})[Eye::Left], (EyeSample{Point{499.5, 124.5}, 3.5}));
  EXPECT_EQ(decodeValues(decoder, {0.5, 0.25, 77, 0, 3.5, 1, 11}), TrackerSample());
}

TEST(GazeDecoder, ConventionCountsNormalisedPositionsFromTopLeft) {
  const GazeDecoder decoder =
      makeDecoder("Other", {{"b", "both", "screeny", "normalized"}, {"a", "both", "screenx", "normalized"}});
  EXPECT_EQ(decoder.getProfileName(), "XDF convention");
  EXPECT_EQ(decodeValues(decoder, {0.25, 0.5})[Eye::Mean].position, (Point{499.5, 124.5}));
}

TEST(GazeDecoder, RefusesSceneCameraGazeEvenWithMapping) {
  for (const char* name : {"pupil_capture", "Phone_Neon Gaze", "pupil_labs_Gaze", "iViewNG-Gaze"}) {
    EXPECT_ERROR(makeDecoder(name, {{"x"}, {"y"}}), "scene camera") << name;
    EXPECT_ERROR(makeDecoder(name, {{"x"}, {"y"}}, "x=1,y=2,position_unit=px"), "scene camera") << name;
  }
  EXPECT_ERROR(makeDecoder("Renamed", {{"a", "", "screenx", "normalized", "world"}, {"b", "", "screeny"}}),
               "scene camera");
}

TEST(GazeDecoder, AppliesOwnMapping) {
  const GazeDecoder decoder = makeDecoder(
      "Own", {{"t"}, {"h"}, {"v"}}, "right_x=h, right_y=3,position_unit=mm,origin=centre,lost=-99,time=t,time_unit=us");
  EXPECT_EQ(decodeValues(decoder, {0, 50, 25})[Eye::Right].position, (Point{599.5, 199.5}));
  EXPECT_FALSE(decodeValues(decoder, {0, -99, -99})[Eye::Right].position);
  EXPECT_EQ(decoder.findTrackerTimeMs(std::vector{2500.0, 0.0, 0.0}), 2.5);
}

TEST(GazeDecoder, NamesWhatIsMissing) {
  const std::vector<XdfChannel> channels{{"h"}, {"v"}, {""}};
  EXPECT_ERROR(makeDecoder("Own", channels), "its channels are h, v, 3");
  EXPECT_ERROR(makeDecoder("Own", channels, "x=h,y=w"), "no channel \"w\" for y");
  EXPECT_ERROR(makeDecoder("Own", channels, "x=h,y=v"), "position_unit=");
  EXPECT_ERROR(makeDecoder("Own", channels, "x=h,y=v,position_unit=deg"), "origin=");
  EXPECT_ERROR(makeDecoder("Own", channels, "x=h,y=v,position_unit=px,time=3"), "time_unit=");
  EXPECT_ERROR(parseChannelMapping("trial=1"), "does not apply");
  EXPECT_ERROR(parseChannelMapping("lost=often"), "must be a number");
}

}  // namespace
}  // namespace gazewright::tracker
