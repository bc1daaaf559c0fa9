#include <gmock/gmock.h>

#include <format>
#include <string>
#include <vector>

#include "tests/core/io/readers/read_result.h"

namespace gazewright::inline core {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

// Returns the name of each trial's last image, or an empty string.
std::vector<std::string> listTrialImages(const Recording& recording) {
  std::vector<std::string> names;
  names.reserve(recording.trials.size());
  for (const RecordedTrial& trial : recording.trials)
    names.push_back(trial.displays.empty() ? "" : trial.displays.back().images.at(0).name);
  return names;
}

std::string makeAscBlock(int start_ms) {
  return std::format("START\t{0} \tLEFT\tSAMPLES\n{0}\t 10.0\t 20.0\t 900.0\nEND\t{1}\n", start_ms, start_ms + 1);
}

std::string makeAscDisplay(int time_ms, std::string_view name) {
  return std::format(
      "MSG\t{0} !V IMGLOAD FILL {1}.png\nMSG\t{0} !V IAREA RECTANGLE 1 0 0 9 9 {1}\n"
      "MSG\t{0} !V TRIAL_VAR word {1}\n",
      time_ms, name);
}

TEST(AscReader, AssignsMessagesBetweenBlocksToTheirTrial) {
  const std::string ahead = makeAscDisplay(90, "a") + makeAscBlock(100) + makeAscDisplay(490, "b") + makeAscBlock(500);
  const std::string after = makeAscBlock(100) + makeAscDisplay(110, "a") + makeAscBlock(500) + makeAscDisplay(510, "b");
  const std::string ahead_of_ids = makeAscDisplay(90, "a") + "MSG\t95 TRIALID 1\n" + makeAscBlock(100) +
                                   makeAscDisplay(490, "b") + "MSG\t495 TRIALID 2\n" + makeAscBlock(500);
  for (const std::string& text : {ahead, after, ahead_of_ids}) {
    const Recording recording = readFromText(text).first_recording;
    ASSERT_THAT(listTrialImages(recording), ElementsAre("a.png", "b.png")) << text;
    EXPECT_THAT(recording.trials[0].aois, ElementsAre(Field(&Aoi::name, "a"))) << text;
    EXPECT_EQ(recording.trials[0].variables.getValue("word"), "a") << text;
    EXPECT_EQ(recording.trials[1].variables.getValue("word"), "b") << text;
  }
}

TEST(AscReader, ReadsValidationsAndThePupilUnit) {
  const ReadResult result = readFromText(
      "MSG\t5 !CAL VALIDATION LR ABORTED\n"
      "MSG\t8 !CAL VALIDATION HV9 LR LEFT  GOOD ERROR 0.25 avg. 0.75 max  OFFSET 0.1 deg. 1.0,2.0 pix.\n"
      "MSG\t8 !CAL VALIDATION HV9 LR RIGHT POOR ERROR 1.50 avg. 3.00 max  OFFSET 0.1 deg. 1.0,2.0 pix.\n"
      "PUPIL\tDIAMETER\n" +
      makeAscBlock(100));
  EXPECT_THAT(result.first_recording.validations,
              ElementsAre(ImportedValidation{8, Eye::Left, 0.25, 0.75}, ImportedValidation{8, Eye::Right, 1.5, 3}));
  EXPECT_EQ(result.first_recording.pupil_unit, PupilUnit::EyeLinkDiameter);
}

TEST(AscReader, ConvertsCoordinatesWithYUp) {
  const ReadResult result = readFromText(
      "MSG\t1 DISPLAY_COORDS -512 384 512 -384\nMSG\t2 GAZE_COORDS -512.00 384.00 512.00 -384.00\nMSG\t3 TRIALID 1\n"
      "MSG\t4 !V IAREA RECTANGLE 1 0 84 100 34 box\n" +
      makeAscBlock(100));
  const Recording& recording = result.first_recording;
  EXPECT_EQ(recording.screen.height_px, 768);
  EXPECT_EQ(recording.coordinates.toScreenPx(*result.samples.at(0)[Eye::Left].position, {{1024, 768}}),
            (Point{522, 364}));
  EXPECT_EQ(std::get<Box>(recording.trials.at(0).aois.at(0).region), (Box{512.5, 300.5, 100, 50}));
}

TEST(SmiReader, AVideoEndsThePreviousImage) {
  const ReadResult result = readFromText(
      "Time\tType\tTrial\tL POR X [px]\tL POR Y [px]\tL Dia X [px]\n"
      "1000\tMSG\t1\t# Message: a.jpg\n1000\tSMP\t1\t10\t10\t17\n4000\tMSG\t1\t# Message: Film.MP4\n"
      "5000\tsmp\t1\t20\t10\t17\n8000\tMSG\t1\t# Message: b.jpg\n9000\tSMP\t1\t30\t10\t17\n");
  ASSERT_THAT(listTrialImages(result.first_recording), ElementsAre("a.jpg", "", "b.jpg"));
  EXPECT_EQ(result.first_recording.trials[0].end_ms, 5);
  EXPECT_EQ(result.samples.at(1)[Eye::Left].pupil_size, 17);
  EXPECT_EQ(result.first_recording.pupil_unit, PupilUnit::CameraPixels);
}

TEST(SmiReader, JoinsTheClocksOfTrialsInAnEventList) {
  const Recording recording = readFromText(
                                  "Event Type,Trial,Start,Duration,Location X,Location Y\n"
                                  "Fixation L,2,9000,200000,20,5\nFixation L,10,5000,300000,100,5\n"
                                  "UserEvent,2,0,# Message: a.png\nUserEvent,10,0,# Message: b.png\n")
                                  .first_recording;
  ASSERT_THAT(listTrialImages(recording), ElementsAre("a.png", "b.png"));
  // The first trial ends at 209 ms, and the second starts 1000 ms later.
  EXPECT_EQ(recording.trials[1].displays[0].onset_ms, 1209);
  EXPECT_THAT(recording.fixations,
              ElementsAre(Field(&VendorFixation::onset_ms, 9), Field(&VendorFixation::onset_ms, 1214)));
}

TEST(GazepointReader, ReadsPupilSizesInCameraPixels) {
  const ReadResult result = readFromText(
      "CNT,TIME,BPOGX,BPOGY,BPOGV,LPD,LPV,RPD,RPV,CUE\n1,0.5,0.5,0.5,1,20,1,22,1,left\n2,0.51,0.5,0.5,1,20,1,22,0,"
      "left\n");
  EXPECT_EQ(result.first_recording.pupil_unit, PupilUnit::CameraPixels);
  EXPECT_EQ(result.samples.at(0).getEye(Eye::Mean).pupil_size, 21);
  EXPECT_EQ(result.samples.at(1)[Eye::Right].pupil_size, std::nullopt);
  EXPECT_EQ(result.first_recording.trials.at(0).variables, (Variables{{"CUE", "left"}}));
  EXPECT_THAT(result.file.unused_columns, ElementsAre("CNT"));
}

TEST(GazepointReader, ReadsFixationColumnsAlone) {
  const Recording recording =
      readFromText(
          "TIME,FPOGX,FPOGY,FPOGD,FPOGV\n1,0.25,0.5,0,1\n1.125,0.25,0.5,0.125,1\n1.25,0.25,0.5,0.125,0\n"
          "1.5,0.75,0.5,0,1\n1.75,0.75,0.5,0.25,1\n")
          .first_recording;
  EXPECT_THAT(recording.fixations,
              ElementsAre(Field(&VendorFixation::duration_ms, 125), Field(&VendorFixation::duration_ms, 250)));
  EXPECT_EQ(recording.trials.at(0).end_ms, 1750);
  EXPECT_EQ(readFromText("TIME,FPOGX,FPOGY\n0,0.25,0.5\n0.01,0.25,0.5\n").samples.size(), 2);
}

TEST(TobiiProLabReader, ReadsAoiHitsVariablesAndAccuracy) {
  const Recording recording =
      readFromText(
          "Recording timestamp [ms]\tGaze point X\tGaze point Y\tPresented Stimulus name\tAOI hit [face - Eyes]\t"
          "AOI hit [face - Mouth]\tAOI hit [car - Door]\tRecording date\tAge\tAverage validation accuracy (degrees)\n"
          "0\t10\t10\tface\t0\t0\t\t1.2.2026\t31\t0,5\n10\t20\t10\tface\t1\t0\t\t1.2.2026\t31\t0,5\n"
          "20\t20\t10\tface\t1\t0\t\t1.2.2026\t31\t0,5\n30\t10\t10\tface\t0\t0\t\t1.2.2026\t31\t0,5\n"
          "40\t10\t10\tcar\t\t\t1\t1.2.2026\t31\t0,5\n")
          .first_recording;
  EXPECT_EQ(recording.trials.at(0).variables, (Variables{{"Eyes_hit_ms", "20"}, {"Mouth_hit_ms", "0"}}));
  EXPECT_EQ(recording.trials.at(1).variables, (Variables{{"Door_hit_ms", "10"}}));
  EXPECT_THAT(recording.messages, ElementsAre(TimedMessage{10, "AOI_ENTER Eyes"}, TimedMessage{30, "AOI_EXIT Eyes"},
                                              TimedMessage{40, "AOI_ENTER Door"}));
  EXPECT_EQ(recording.subject_variables, (Variables{{"Age", "31"}}));
  EXPECT_THAT(recording.validations, ElementsAre(Field(&ImportedValidation::mean_error_deg, 0.5)));
}

TEST(DataViewerReader, DetectsSeveralSubjectsWithoutASessionLabel) {
  const char* report =
      "who\tTRIAL_INDEX\tCURRENT_FIX_X\tCURRENT_FIX_Y\tCURRENT_FIX_DURATION\n"
      "a\t1\t10\t10\t200\na\t2\t10\t10\t200\nb\t1\t10\t10\t200\n";
  EXPECT_THAT(readFromText(report).file.missing_parameters, requiresOption("subject=NAME"));
  const RecordingFile file = readFromText(report, makeMappingOptions({"subject=who"})).file;
  EXPECT_THAT(file.missing_parameters, IsEmpty());
  EXPECT_EQ(file.recordings.size(), 2);
  EXPECT_THAT(file.mapping, Contains(ColumnAssignment{"subject", "who"}));
}

TEST(DataViewerReader, RejectsThousandsSeparatorsFromASpreadsheet) {
  EXPECT_ERROR(readFromText("CURRENT_FIX_X\tCURRENT_FIX_Y\tCURRENT_FIX_DURATION\n10.5\t10\t200\n10.5\t10\t1,250\n"),
               "line 3: current_fix_duration \"1,250\" has an ambiguous");
}

}  // namespace
}  // namespace gazewright::inline core
