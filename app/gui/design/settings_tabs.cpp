#include "app/gui/design/settings_tabs.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/gui/design/design_form.h"
#include "core/base/containers.h"

namespace gazewright::app {
namespace {

void addCalibrationFields(Form& form, StudySettings& settings) {
  ProtocolSettings& protocol = settings.protocol;
  static constexpr std::array kPointCounts{5, 9, 13};
  form.addChoiceField(
      "Calibration points", {"5", "9", "13"},
      static_cast<int>(std::ranges::find(kPointCounts, protocol.calibration_points) - kPointCounts.begin()),
      [&protocol](int index) { protocol.calibration_points = kPointCounts.at(index); });
  form.addNumberField("Each point is shown for", protocol.target_ms, {0.8, 10, " s", 2, 1000});
  // The lowest value of the box, one step below the shortest duration, stands for none.
  constexpr double kMinHeadMovementMs = 3000;
  QDoubleSpinBox* head_box = form.addEditor("Head movement step", new QDoubleSpinBox);
  head_box->setDecimals(0);
  head_box->setRange(kMinHeadMovementMs / 1000 - 1, 30);
  head_box->setSuffix(" s");
  head_box->setSpecialValueText("none");
  head_box->setValue(protocol.head_movement_ms / 1000);
  QObject::connect(head_box, &QDoubleSpinBox::valueChanged, &form, [&form, &protocol](double duration_s) {
    protocol.head_movement_ms = 1000 * duration_s < kMinHeadMovementMs ? 0 : 1000 * duration_s;
    form.on_changed("Head movement step");
  });
  form.addNumberField("Largest mean validation error", protocol.max_validation_error_deg, {0.05, 20, "°", 2});
  form.addNumberField("Largest drift correction", protocol.max_drift_deg, {0.05, 20, "°", 2});
  form.addCaption(
      "A single validation point may be out by twice the mean's limit. A larger drift asks for a new calibration.");
  form.addBoolField("Show a photodiode patch at the top left", protocol.photodiode);
}

void addCameraFields(Form& form, StudySettings& settings) {
  CameraSettings& camera = settings.camera;
  form.addEnumField("Pixel format", camera.format, kPixelFormats);
  form.addNumberField("Frame width", camera.width_px, {0, 8192, " px"}, "automatic");
  form.addNumberField("Frame height", camera.height_px, {0, 8192, " px"}, "automatic");
  form.addNumberField("Minimum frame rate", camera.rate_hz, {15, 400, " Hz", 1});
  form.addNumberField("Exposure", camera.exposure_ms, {0, 70, " ms", 2}, "from the eye image");
  form.addNumberField("Gain", camera.gain, {-1, 65535}, "from the eye image");
  form.addBoolField("Keep the eye video beside each session", camera.record_video);
  form.addHeading("Region of interest for the eye");
  form.addNumberField("Left", camera.region_left_px, {0, 8192, " px"});
  form.addNumberField("Top", camera.region_top_px, {0, 8192, " px"});
  form.addNumberField("Width", camera.region_width_px, {0, 8192, " px"}, "to the edge");
  form.addNumberField("Height", camera.region_height_px, {0, 8192, " px"}, "to the edge");
}

void addAnalysisFields(Form& form, StudySettings& settings) {
  AnalysisSettings& analysis = settings.analysis;
  std::string& analysed_screen = settings.protocol.analysed_screen;
  std::vector<std::string> screen_names{""};
  for (const ScreenSpec& screen : settings.protocol.getScreens()) appendIfAbsent(screen_names, screen.name.getText());
  appendIfAbsent(screen_names, analysed_screen);
  form.addChoiceField("Screen analysed by default", toQStringList(screen_names),
                      static_cast<int>(std::ranges::find(screen_names, analysed_screen) - screen_names.begin()),
                      [&analysed_screen, screen_names](int index) { analysed_screen = screen_names[index]; })
      ->setItemText(0, "The first with an image");
  form.addChoiceField("Eye", {"As imported, or else the mean", "Mean of both eyes", "Left eye", "Right eye"},
                      analysis.eye ? std::to_underlying(*analysis.eye) + 1 : 0,
                      [&analysis](int index) {
                        analysis.eye = index > 0 ? std::optional(static_cast<Eye>(index - 1)) : std::nullopt;
                      })
      ->setToolTip("Applies to binocular recordings, which store both eyes");
  form.addNumberField("Margin round AOIs", analysis.aoi_margin_deg, {0, 10, "°", 2});
  form.addNumberField("Exclude above a data loss of", analysis.max_data_loss, {0, 100, " %", 0, 0.01});
  form.addHeading("Fixations");
  form.addEnumField("Parser", analysis.parser.method, kParserMethods);
  form.addNumberField("Shortest fixation", analysis.parser.min_fixation_ms.value(), {0, 1000, " ms"});
  form.addNumberField("I-VT threshold", analysis.parser.ivt_velocity_deg_s, {1, 1000, " °/s"});
  form.addNumberField("I-DT threshold", analysis.parser.idt_dispersion_deg, {0.05, 20, "°", 2});
}

QWidget* makeFormTab(DesignDocument& document, DesignForm::Builder build_form) {
  auto* tab = new QWidget;
  tab->setLayout(makeRow({{new DesignForm(document, std::move(build_form)), 1}, {nullptr, 1}}));
  return tab;
}

}  // namespace

QWidget* makeCalibrationTab(DesignDocument& document) { return makeFormTab(document, addCalibrationFields); }
QWidget* makeCameraTab(DesignDocument& document) { return makeFormTab(document, addCameraFields); }
QWidget* makeAnalysisTab(DesignDocument& document) { return makeFormTab(document, addAnalysisFields); }

}  // namespace gazewright::app
