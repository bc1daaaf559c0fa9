#include "core/storage/session_codec.h"

#include <gmock/gmock.h>

#include "core/base/json.h"
#include "core/storage/settings_codec.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

SessionRecord readRecordJson(const Json& json) {
  const TemporaryDirectory directory;
  return readSessionJson(directory.writeFile("session.json", json.dump()));
}

// No value is its member's default, so a renamed key fails in either direction.
TEST(SessionCodec, KeysAndNamesMatchFormatVersion2) {
  Json expected = Json::parse(R"({"format_version": 2,
    "header": {"uuid": "u", "subject": "s", "sitting": 2, "source": "opengaze:127.0.0.1:4242", "simulated": true,
      "seed": 7, "program_version": "0.0", "vendor_fixations": true, "eye": "left", "pupil_unit": "eyelink_area",
      "content_hash": "c", "subject_key": "k", "list": "B",
      "screens": [{"name": "probe", "image": "$b", "duration_ms": 5, "response": "press"}],
      "plan": [{"number": 3, "scene_a": "a", "distractor": "d", "scene_b": "b", "change": "colour",
                "changed_object": "cup", "practice": true, "variables": [["z", "1"], ["a", "2"]], "repetition": 2}]},
    "attempts": [{"calibration": [{"position_px": [1, 2], "shown": {"from_ms": 3, "to_ms": 4}}],
      "validation": [{"position_px": [5, 6], "shown": {"from_ms": 7, "to_ms": 8}}],
      "mapping": "m", "accepted": true, "closing": true,
      "head_movement": [{"position_px": [9, 8], "shown": {"from_ms": 7, "to_ms": 9}}],
      "correction": {"from_ms": 1, "screen_px": [2, 3], "coefficients": [[[4, 5]], [], []]}}],
    "trials": [{"number": 3, "status": "paused", "drift": {"steady": {"from_ms": 1, "to_ms": 2}, "offset_px": [3, 4]},
      "presentations": [{"screen": "probe", "image": "b", "image_hash": "h", "onset_ms": 5, "offset_ms": 6,
        "placement": {"left_px": 1, "top_px": 2, "shown_px": [3, 4], "image_px": [5, 6]}, "late_frames": 7,
        "imported_fixations": [[1, 2, 3, 4, true, false, 5]], "pixel_hash": "p", "px_per_degree": 30,
        "other_eye_fixations": [["right", [[6, 7, 8, 9, false, true, null]]]],
        "response": {"value": "click", "rt_ms": 1, "click_px": [2, 3]}, "correct": true, "gaze_reached_ms": 4,
        "other_images": [{"image": "c", "image_hash": "i", "pixel_hash": "q"}], "image_onsets": [[5, "c"]],
        "contingent_updates": [[6, 7]]}],
      "outcome": "wrong_place", "rt_ms": 8, "click_px": [9, 10],
      "timing": {"refresh_ms": 10, "locked": true, "flip_timestamps": true, "window_system": "xwayland"},
      "camera": {"format": "y16", "width_px": 1, "height_px": 2, "rate_hz": 3, "exposure_ms": 4, "exposure": 5,
                 "gain": 6, "focus": 7, "warning": "w"},
      "marks": ["backward timestamp", "focus lost", "monitor lost", "source alarm", "source lost"],
      "variables": [["k", "v"]], "click_latency_ms": 11}],
    "messages": [{"time_ms": 1, "text": "t", "kind": "response"}],
    "imported_validations": [{"time_ms": 1, "eye": "right", "mean_error_deg": 2, "max_error_deg": 3}]})");
  expected["header"]["settings"] = toToml({.analysis = {.aoi_margin_deg = 2}});
  const SessionRecord session = readRecordJson(expected);
  EXPECT_EQ(Json::parse(formatSessionJson(session)), expected);
  EXPECT_EQ(session.header.source, (SessionSource{SourceKind::OpenGaze, "127.0.0.1:4242"}));
  EXPECT_EQ(session.trials.at(0).presentations.at(0).imported_fixations.at(0), (Fixation{{1, 2}, 4, 3, 5, true}));

  expected["messages"] = Json::array();
  EXPECT_EQ(Json::parse(formatSessionJson(decodeRecords(encodeRecords(session), 2))), expected);
}

TEST(SessionCodec, ReadsNativeSessionOfFormatVersion1) {
  const SessionRecord session = readRecordJson(Json::parse(R"({
    "header": {"source": "mouse", "eye": "", "pupil_measure": ""},
    "trials": [{"presentations": [{"phase": "search"}], "variables": {}}]})"));
  EXPECT_EQ(session.header.eye, std::nullopt);
  EXPECT_EQ(session.header.pupil_unit, PupilUnit::CameraPixels);
  EXPECT_EQ(session.trials.at(0).presentations.at(0).screen, kSearchScreen);
  EXPECT_EQ(session.header.resolveScreen({}), kMemorizeScreen);
  EXPECT_EQ(session.header.resolveScreen(kSearchScreen), kSearchScreen);
  EXPECT_EQ(session.header.resolveScreen(kStimulusScreen), std::nullopt);
}

TEST(SessionCodec, ReadsImportOfFormatVersion1) {
  const SessionRecord session = readRecordJson(Json::parse(R"({
    "header": {"source": "import:smi", "eye": "left", "pupil_measure": "diameter in mm"},
    "trials": [{"presentations": [{"phase": "memorize"}], "variables": {"k": "v", "l": "w"}}]})"));
  EXPECT_EQ(session.header.eye, Eye::Left);
  EXPECT_EQ(session.header.pupil_unit, PupilUnit::Millimetres);
  EXPECT_EQ(session.trials.at(0).variables, (Variables{{"k", "v"}, {"l", "w"}}));
  EXPECT_EQ(session.trials.at(0).presentations.at(0).screen, kStimulusScreen);
  EXPECT_EQ(session.header.resolveScreen(kMemorizeScreen), kStimulusScreen);
  EXPECT_EQ(session.header.resolveScreen(kSearchScreen), std::nullopt);
}

TEST(SessionCodec, ImportSourceKeepsItsText) {
  for (const auto& [source, is_scanpath_import] : {std::pair("import", true), std::pair("import:bids", false)}) {
    const SessionRecord session = readRecordJson({{"header", {{"source", source}}}});
    EXPECT_EQ(session.header.isScanpathImport(), is_scanpath_import);
    EXPECT_EQ(Json::parse(encodeRecord(session.header).json).at("source"), source);
    EXPECT_THROW((void)parseGazeSource(source), Error);
  }
}

TEST(SessionCodec, RejectsLaterFormatVersion) {
  EXPECT_ERROR(readRecordJson({{"format_version", 3}}), "needs a newer Gazewright");
}

}  // namespace
}  // namespace gazewright::inline core
