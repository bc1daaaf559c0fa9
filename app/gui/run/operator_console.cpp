#include "app/gui/run/operator_console.h"

#include <QCloseEvent>
#include <format>

#include "app/gui/run/screen_painter.h"
#include "app/gui/widgets/controls.h"
#include "experiment/runner/prepared_trial.h"

namespace gazewright::app {
namespace {

constexpr int kTrailLength = 20;

// A widget that fills a dark background and then calls `on_paint`.
class CustomPaintWidget final : public QWidget {
 public:
  explicit CustomPaintWidget(std::function<void(QPainter&, const QRectF&)> on_paint) : on_paint_(std::move(on_paint)) {}

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0x22, 0x2d, 0x35));
    on_paint_(painter, rect());
  }

 private:
  std::function<void(QPainter&, const QRectF&)> on_paint_;
};

}  // namespace

OperatorConsole::OperatorConsole(const SessionHeader& session, InputQueue& input_queue)
    : geometry_(*session.settings.screen),
      input_queue_(&input_queue),
      activity_label_(makeLabel("Testing the refresh", "title")),
      trial_label_(makeLabel("")),
      head_view_(new HeadPositionView),
      statistics_label_(makeLabel("", "caption")),
      alarm_label_(makeLabel("", "error")),
      progress_bar_(new QProgressBar) {
  setObjectName("console");
  setWindowTitle("Gazewright – operator");
  resize(1200, 680);
  progress_bar_->setTextVisible(false);
  eye_view_ = new CustomPaintWidget([this](QPainter& painter, const QRectF& area) {
    if (!status_.source.eye_image.isNull()) return paintEye(painter, area, status_.source);
    painter.setPen(QColor(0xc4, 0xd0, 0xd8));
    painter.drawText(area, Qt::AlignCenter, "No eye image from this source");
  });
  eye_view_->setFixedHeight(225);
  const std::string heading =
      std::format("Subject {}, sitting {}{}{}", session.subject, session.sitting,
                  session.list.empty() ? "" : ", list " + session.list, session.simulated ? " (simulated)" : "");
  QBoxLayout* side_column =
      makeColumn({makeLabel(toQString(heading), "heading"), activity_label_, progress_bar_, trial_label_, eye_view_,
                  head_view_, camera_panel_, statistics_label_, alarm_label_, kStretch});
  QWidget* side_panel = makePanel(side_column);
  side_panel->setFixedWidth(300);
  auto* screen_view = new CustomPaintWidget(std::bind_front(&OperatorConsole::paintSubjectScreen, this));
  QBoxLayout* screen_column = makeColumn({{screen_view, 1}});
  setLayout(makeRow({{makePanel(screen_column), 1}, side_panel}, 16));
  layout()->setContentsMargins(16, 16, 16, 16);
  alarm_label_->hide();
  head_view_->hide();
  trial_label_->setTextFormat(Qt::PlainText);
  trial_label_->setWordWrap(true);
  activity_label_->setTextFormat(Qt::PlainText);

  using Kind = experiment::InputEvent::Kind;
  const QString modifier = experiment::collectSubjectKeys(session).empty() ? "" : "Ctrl+";
  QBoxLayout* button_row = makeRow({});
  for (const auto& [text, kind] : {std::pair(QString("Go on (%1Enter)").arg(modifier), Kind::Continue),
                                   std::pair(QString("Pause (%1P)").arg(modifier), Kind::Pause),
                                   std::pair(QString("Calibrate again (%1C)").arg(modifier), Kind::Recalibrate),
                                   std::pair(QString("Skip the trial (%1S)").arg(modifier), Kind::Skip),
                                   std::pair(QString("Stop (Esc)"), Kind::Abort)}) {
    QPushButton* button = makeButton(
        text, [this, command = kind] { input_queue_->postInput(command); }, kind == Kind::Continue ? "primary" : "");
    button->setFocusPolicy(Qt::NoFocus);
    button_row->addWidget(button);
  }
  screen_column->addLayout(button_row);
}

void OperatorConsole::setStatus(const experiment::RunStatus& status) {
  status_ = status;
  if (status.gaze_px) trail_px_.push_back({status.gaze_px->x, status.gaze_px->y});
  if (!trail_px_.empty() && (trail_px_.size() > kTrailLength || !status.gaze_px)) trail_px_.pop_front();
  activity_label_->setText(toQString(status.activity));
  trial_label_->setText(toQString(status.trial_summary + "\n" + status.response_summary).trimmed());
  head_view_->setVisible(!status.source.eye_image.isNull() && !status.screen.show_eye);
  head_view_->setHeadPosition(status.source.head);
  // During a camera's set-up, the screen view shows the eye, and the camera's controls need the space.
  eye_view_->setVisible(!status.source.camera_setup || status.source.camera_setup->hasEnded());
  camera_panel_->setStatus(status.source);
  progress_bar_->setMaximum(std::max(1, static_cast<int>(status.trial_count)));
  progress_bar_->setValue(static_cast<int>(status.started_trial_count));
  std::string statistics_text = std::format("Trials begun: {} of {}\n", status.started_trial_count, status.trial_count);
  if (status.source.rate_hz)
    statistics_text +=
        std::format("Gaze: {:.1f} Hz, {} dropped\n", *status.source.rate_hz, status.source.dropped_count);
  statistics_text += std::format("Screen: {:.1f} Hz, timed by the {}{}\n{:g} × {:g} mm, seen from {:g} mm",
                                 1000 / status.timing.refresh_ms, kOnsetMethods[status.timing.getOnsetMethod()],
                                 status.timing.hasVerifiedOnsets() ? "" : " (not verified)", geometry_.width_mm,
                                 geometry_.height_mm, geometry_.distance_mm);
  statistics_label_->setText(toQString(statistics_text));
  alarm_label_->setText(toQString(status.alarm));
  alarm_label_->setVisible(!status.alarm.empty());
  update();
}

void OperatorConsole::paintSubjectScreen(QPainter& painter, const QRectF& area) const {
  const double scale = std::min(area.width() / geometry_.size_px.width, area.height() / geometry_.size_px.height);
  painter.translate(area.center());
  painter.scale(scale, scale);
  painter.translate(-geometry_.size_px.width / 2.0, -geometry_.size_px.height / 2.0);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  paintSubjectLayer(painter, status_.screen, geometry_);
  paintOperatorLayer(painter, status_.screen, status_.source, geometry_);
  if (trail_px_.empty()) return;
  painter.setPen(QPen(getSeriesColour(0), 2 / scale));
  painter.drawPolyline(trail_px_);
  painter.setPen(QPen(Qt::white, 2 / scale));
  painter.setBrush(getSeriesColour(0));
  painter.drawEllipse(trail_px_.back(), 8 / scale, 8 / scale);
}

void OperatorConsole::closeEvent(QCloseEvent* event) {
  input_queue_->postInput(experiment::InputEvent::Kind::Abort);
  event->ignore();
}

}  // namespace gazewright::app
