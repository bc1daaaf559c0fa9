#include "app/gui/rig/camera_setup_panel.h"

#include <QScreen>
#include <QSignalBlocker>
#include <QSlider>
#include <QWindow>
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "app/gui/widgets/controls.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

constexpr int kFloatingPanelWidthPx = 300;
constexpr int kMeterMaximum = 1000;

QProgressBar* makeMeter(const QString& name, const QString& tool_tip) {
  auto* meter = new QProgressBar;
  meter->setObjectName(name);
  meter->setAccessibleName(name);
  meter->setToolTip(tool_tip);
  meter->setRange(0, kMeterMaximum);
  meter->setTextVisible(false);
  return meter;
}

void setMeterFraction(QProgressBar& meter, double fraction) {
  meter.setValue(static_cast<int>(std::lround(kMeterMaximum * std::clamp(fraction, 0.0, 1.0))));
}

}  // namespace

// A slider with its value, and a check box that returns the control to automatic adjustment.
class CameraSetupPanel::ControlRow final : public QWidget {
 public:
  using RequestField = std::optional<int> tracker::CameraSetupRequest::*;

  ControlRow(const QString& name, RequestField field, const std::shared_ptr<tracker::CameraSetup>& setup)
      : name_(name), field_(field), setup_(&setup), label_(new QLabel), slider_(new QSlider(Qt::Horizontal)) {
    automatic_box_ = makeCheckBox("Automatic", true, [this](bool is_automatic) {
      requestValue(is_automatic ? std::nullopt : std::optional(slider_->value()));
    });
    automatic_box_->setObjectName("Automatic " + name.toLower());
    slider_->setObjectName(name);
    slider_->setAccessibleName(name);
    connect(slider_, &QSlider::valueChanged, this, [this](int value) { requestValue(value); });
    setLayout(makeColumn({makeRow({label_, kStretch, automatic_box_}), slider_}, 0));
    layout()->setContentsMargins(0, 0, 0, 0);
  }

  void setState(const std::optional<tracker::ControlState>& state, const tracker::CameraSetupRequest& request,
                const QString& value_text, bool can_be_automatic) {
    setVisible(state.has_value());
    if (!state) return;
    const QSignalBlocker slider_blocker(slider_);
    const QSignalBlocker box_blocker(automatic_box_);
    const int value = (request.*field_).value_or(state->value);
    slider_->setRange(state->min, std::max(state->max, value));
    slider_->setSingleStep(state->step);
    slider_->setPageStep(std::max(state->step, (state->max - state->min) / 20));
    if (!slider_->isSliderDown()) slider_->setValue(value);
    automatic_box_->setChecked(!(request.*field_));
    automatic_box_->setVisible(can_be_automatic);
    label_->setText(name_ + ": " + (value_text.isEmpty() ? QString::number(state->value) : value_text));
    setEnabled(!request.should_lock);
  }

 private:
  void requestValue(std::optional<int> value) const {
    if (*setup_) (*setup_)->updateRequest([&](tracker::CameraSetupRequest& request) { request.*field_ = value; });
  }

  QString name_;
  RequestField field_;
  const std::shared_ptr<tracker::CameraSetup>* setup_;
  QLabel* label_;
  QSlider* slider_;
  QCheckBox* automatic_box_ = nullptr;
};

CameraSetupPanel::CameraSetupPanel(QWidget* parent)
    : QWidget(parent),
      mode_label_(makeLabel("", "caption")),
      rows_{new ControlRow("Exposure", &tracker::CameraSetupRequest::exposure, setup_),
            new ControlRow("Gain", &tracker::CameraSetupRequest::gain, setup_),
            new ControlRow("Focus", &tracker::CameraSetupRequest::focus, setup_)},
      brightness_label_(new QLabel),
      brightness_meter_(makeMeter("Brightness meter", "The grey level of the skin and sclera. About 73% is ideal.")),
      focus_label_(new QLabel),
      focus_meter_(makeMeter("Focus meter", "The sharpness of the pupil's edge. Turn the lens until it peaks.")),
      warning_label_(makeLabel("", "warning")) {
  setObjectName("camera setup");
  mode_label_->setObjectName("camera mode");
  warning_label_->setObjectName("camera warning");
  lock_button_ = makeButton("Lock", [this] {
    if (setup_)
      setup_->updateRequest([](tracker::CameraSetupRequest& request) { request.should_lock = !request.should_lock; });
  });
  lock_button_->setToolTip("Holds the values now. They are also locked when the set-up ends.");
  editor_ = makePanel(makeColumn({rows_[0], rows_[1], rows_[2], makeColumn({brightness_label_, brightness_meter_}, 3),
                                  makeColumn({focus_label_, focus_meter_}, 3), lock_button_},
                                 8));
  for (QWidget* child : editor_->findChildren<QWidget*>()) child->setFocusPolicy(Qt::NoFocus);
  setLayout(makeColumn({mode_label_, editor_, warning_label_}, 8));
  layout()->setContentsMargins(0, 0, 0, 0);
  hide();
}

void CameraSetupPanel::floatAbove(QWindow& subject_window) {
  constexpr int kMarginPx = 12;
  setWindowFlags(Qt::Tool | Qt::FramelessWindowHint | Qt::WindowStaysOnTopHint | Qt::WindowDoesNotAcceptFocus);
  setAttribute(Qt::WA_ShowWithoutActivating);
  layout()->setContentsMargins(kMarginPx, kMarginPx, kMarginPx, kMarginPx);
  setFixedWidth(kFloatingPanelWidthPx);
  move(subject_window.screen()->geometry().topRight() + QPoint(-kFloatingPanelWidthPx - kMarginPx, kMarginPx));
  winId();
  windowHandle()->setTransientParent(&subject_window);
  is_floating_ = true;
}

void CameraSetupPanel::setStatus(const tracker::SourceStatus& source_status) {
  setup_ = source_status.camera_setup;
  const bool has_ended = setup_ && setup_->hasEnded();
  if (!setup_ || (is_floating_ && has_ended)) return hide();

  const tracker::CameraSetupStatus status = setup_->getStatus();
  const tracker::CameraSetupRequest request = setup_->getRequest();
  const LockedCamera& values = status.values;
  const LockedCamera mode{values.format, values.width_px, values.height_px, values.rate_hz};
  const bool is_locked = status.phase == tracker::CameraSetupPhase::Locked;
  mode_label_->setText(
      toQString((is_locked ? "Camera locked: " : "Camera: ") + formatLockedCamera(has_ended ? values : mode)));
  const QString warning = toQString(values.warning + " " + status.advice).trimmed();
  warning_label_->setText(warning);
  warning_label_->setVisible(!warning.isEmpty());

  editor_->setVisible(!has_ended);
  rows_[0]->setState(status.exposure, request,
                     values.exposure_ms ? QString("%1 ms").arg(*values.exposure_ms, 0, 'f', 1) : "", true);
  rows_[1]->setState(status.gain, request, "", true);
  rows_[2]->setState(status.focus, request, "", status.has_autofocus);
  brightness_label_->setText(QString("Brightness: %1%").arg(std::lround(status.brightness / 2.55)));
  setMeterFraction(*brightness_meter_, status.brightness / 255);
  focus_label_->setText(status.sharpness ? QString("Sharpness: %1% (best %2%)")
                                               .arg(std::lround(100 * *status.sharpness))
                                               .arg(std::lround(100 * status.peak_sharpness))
                                         : "Sharpness: no pupil found");
  setMeterFraction(*focus_meter_, status.sharpness.value_or(0));
  lock_button_->setText(!request.should_lock ? "Lock" : is_locked ? "Unlock" : "Locking…");
  if (is_floating_) resize(kFloatingPanelWidthPx, heightForWidth(kFloatingPanelWidthPx));
  show();
}

}  // namespace gazewright::app
