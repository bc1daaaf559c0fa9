#include <gmock/gmock.h>

#include <QComboBox>
#include <QLineEdit>

#include "app/gui/run/channel_mapping_dialog.h"
#include "app/gui/run/gaze_trace_view.h"
#include "app/gui/run/run_dialog.h"
#include "app/gui/run/tracker_fields.h"
#include "core/base/random.h"
#include "tests/app/support/gui_driver.h"
#include "tests/devices/simulated_trigger_box.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

void selectItemByData(const QWidget& dialog, const QString& box_name, const QString& value) {
  auto* box = waitForWidget<QComboBox>(dialog, box_name);
  ASSERT_GE(box->findData(value), 0) << value.toStdString();
  box->setCurrentIndex(box->findData(value));
}

void saveScreenshotsInBothThemes(QWidget& widget, const QString& name) {
  for (const bool is_dark : {true, false}) {
    setDarkTheme(is_dark);
    saveScreenshot(widget, is_dark ? name + "-dark" : name);
  }
}

// No test here loads liblsl: an attempt fails, and shows the installation hint.
struct DeviceFieldsTest : testing::Test {
  TemporaryDirectory directory;
  ShortStudyOptions study_options{.trial_count = 1};
  QByteArray library_file = qgetenv("PYLSL_LIB");

  void SetUp() override { qputenv("PYLSL_LIB", (directory / "absent.so").c_str()); }
  void TearDown() override { qputenv("PYLSL_LIB", library_file); }
};

TEST_F(DeviceFieldsTest, SavedLslSourceSearchesOnlyOnRequest) {
  study_options.settings.camera.source = "lsl:Tobii";
  RunDialog dialog({.study = writeShortStudy(directory / "study", study_options).root}, nullptr);
  dialog.show();
  EXPECT_EQ(waitForWidget<QComboBox>(dialog, "Stream")->currentText(), "Tobii");
  EXPECT_EQ(dialog.findChild<QLabel*>("Stream profile")->text(), "");
  EXPECT_EQ(dialog.findChild<QLabel*>("Stream problem")->text(), "");
  clickButton(dialog, "Search");
  EXPECT_THAT(waitForWidget<QLabel>(dialog, "Stream problem")->text().toStdString(),
              testing::HasSubstr("conda-forge liblsl"));
  saveScreenshot(dialog, "run-dialog-without-liblsl");
}

TEST_F(DeviceFieldsTest, DialogTestsAndSavesTriggerBox) {
  const SimulatedTriggerBox box;
  study_options.settings.camera.source = "lsl:Tobii";
  study_options.settings.devices.gaze_outlet = "Room 2";
  const StudyLayout study = writeShortStudy(directory / "study", study_options);
  RunDialog dialog({.study = study.root, .subject = "s1"}, nullptr);
  dialog.show();
  waitForWidget<QComboBox>(dialog, "Trigger box")->setCurrentText("BioSemi USB");
  waitForWidget<QComboBox>(dialog, "Port")->setEditText(toQString(box.getPort()));
  clickButton(dialog, "Test");
  waitUntil("the test result", [&] { return dialog.findChild<QLabel*>("Marker test")->text().startsWith("Sent"); });
  EXPECT_EQ(box.getReceivedBytes(), "\x01\x02\x04\x08\x10\x20\x40\x80");
  saveScreenshotsInBothThemes(dialog, "run-dialog-devices");

  selectItemByData(dialog, "Source", "virtual");
  EXPECT_EQ(waitForWidget<QComboBox>(dialog, "Trigger box")->currentText(), "None");
  selectItemByData(dialog, "Source", "pupil-core:127.0.0.1:50020");
  waitForWidget<QLineEdit>(dialog, "Surface")->setText("monitor");
  waitForWidget<QCheckBox>(dialog, "I have measured these three, for this subject")->setChecked(true);
  clickButton(dialog, "Start");
  waitUntil("the dialog to close", [&] { return !dialog.isVisible(); });
  EXPECT_EQ(readSettings(study).devices,
            (DeviceSettings{.surface = "monitor", .markers = "biosemi:" + box.getPort(), .gaze_outlet = "Room 2"}));
}

TEST_F(DeviceFieldsTest, MappingBelongsToItsStream) {
  QWidget panel;
  DeviceSettings devices{.lsl_channels = "x=1,y=2,position_unit=px"};
  const std::optional<ScreenGeometry> screen;
  std::string source;
  TrackerFields fields(*new Form(&panel), devices, screen, [&](const std::string& spec) { source = spec; }, nullptr);
  fields.showSource({SourceKind::Lsl, "Own"});
  fields.setStreams({{{.name = "Own", .channels = {{"a"}, {"b"}}}, "lab", "Own"},
                     {{.name = "Phone_Neon Gaze", .channels = {{"x"}, {"y"}}}, "phone", "Phone_Neon Gaze"}});
  EXPECT_EQ(panel.findChild<QLabel*>("Stream profile")->text(), "2 channels on lab, read as: own mapping");
  panel.findChild<QComboBox*>("Stream")->setCurrentIndex(1);
  EXPECT_EQ(source, "lsl:Phone_Neon Gaze");
  EXPECT_EQ(devices.lsl_channels, "");
  EXPECT_TRUE(panel.findChild<QLabel*>("Stream problem")->text().contains("scene camera"));
}

TEST(ChannelMappingDialog, PreviewFollowsMapping) {
  const XdfStream stream{.name = "Lab tracker",
                         .channels = {{"frame"}, {"od_h"}, {"od_v"}, {"os_h"}, {"os_v"}, {"od_size"}}};
  Random random(1);
  const auto read_samples = [&] {
    const auto add_noise = [&](double value) { return random.sampleNormal(value, 0.004); };
    return std::vector{
        tracker::LslSample{0, {1207, add_noise(0.25), add_noise(0.75), add_noise(0.21), add_noise(0.73), 3.4}}};
  };
  ChannelMappingDialog dialog(stream, read_samples, "", {{1000, 500}}, nullptr);
  dialog.show();
  EXPECT_FALSE(waitForWidget<QPushButton>(dialog, "Use these channels")->isEnabled());
  for (const auto& [box, value] : {std::pair("right_x", "od_h"),
                                   {"right_y", "od_v"},
                                   {"left_x", "os_h"},
                                   {"left_y", "os_v"},
                                   {"right_pupil", "od_size"},
                                   {"position_unit", "fraction"},
                                   {"origin", "bottom-left"},
                                   {"pupil_unit", "mm"}}) {
    selectItemByData(dialog, box, value);
  }
  const auto* view = waitForWidget<GazeTraceView>(dialog);
  waitUntil("the preview", [&] { return view->getSamples().size() > 10; });
  EXPECT_LT(distance(view->getSamples().back()[Eye::Right].position.value(), {249.5, 124.5}), 20);
  EXPECT_EQ(waitForWidget<QTableWidget>(dialog)->item(5, 1)->text(), "3.4");
  EXPECT_EQ(dialog.getAssignments(),
            "left_x=os_h, left_y=os_v, right_x=od_h, right_y=od_v, right_pupil=od_size, position_unit=fraction, "
            "origin=bottom-left, pupil_unit=mm");
  saveScreenshotsInBothThemes(dialog, "channel-mapping");
  EXPECT_EQ(ChannelMappingDialog(stream, read_samples, dialog.getAssignments(), {}, nullptr).getAssignments(),
            dialog.getAssignments());
}

}  // namespace
}  // namespace gazewright::app
