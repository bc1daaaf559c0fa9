#include <QElapsedTimer>
#include <QMouseEvent>
#include <QShortcut>
#include <QSlider>

#include "app/charts/replay.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"

namespace gazewright::app {
namespace {

constexpr std::array kSpeeds{0.1, 0.25, 0.5, 1.0, 2.0, 4.0};
constexpr int kDefaultSpeedIndex = 3;

// Shows the gaze traces with a time cursor that is synchronised with `slider` in both directions.
class TraceView final : public FigureView {
 public:
  explicit TraceView(QSlider* slider) : slider_(slider) {
    connect(slider, &QSlider::valueChanged, this, qOverload<>(&QWidget::update));
  }

 private:
  void paintOverlay(QPainter& painter) override {
    const QRectF plot_area = computeTracePlotRect(getFigureRect());
    const double x = plot_area.left() + plot_area.width() * (slider_->value() - slider_->minimum()) /
                                            std::max(1, slider_->maximum() - slider_->minimum());
    painter.setPen(QPen(getWindowPalette().foreground, 1.5));
    painter.drawLine(QLineF(x, plot_area.top() - 4, x, plot_area.bottom() + 2));
  }

  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }

  void mouseMoveEvent(QMouseEvent* event) override {
    if (!event->buttons().testFlag(Qt::LeftButton)) return;
    const QRectF plot_area = computeTracePlotRect(getFigureRect());
    slider_->setValue(qRound(std::lerp(slider_->minimum(), slider_->maximum(),
                                       (event->position().x() - plot_area.left()) / plot_area.width())));
  }

  QSlider* slider_;
};

class ReplayPage final : public ImagePage {
 public:
  ReplayPage(Jobs& jobs, SharedViewState& view_state)
      : ImagePage("Replay", jobs, view_state, &SharedViewState::single_viewers) {
    setCaption(
        "Space plays and pauses; drag in the traces to go to a moment. Where there are no samples, fixations stand in "
        "for them.");
    QBoxLayout* row = addControlRow();
    row->addWidget(play_button_);
    play_button_->setMinimumWidth(76);
    QStringList speed_labels;
    for (const double speed : kSpeeds) speed_labels.push_back(formatTick(speed) + " ×");
    speed_box_ = addComboBox(row, "Speed", speed_labels, [] {});
    speed_box_->setCurrentIndex(kDefaultSpeedIndex);
    slider_->setObjectName("timeline");
    slider_->setSingleStep(20);
    slider_->setPageStep(500);
    time_label_->setFixedWidth(64);
    addItems(row, {{slider_, 1}, time_label_, makeExportButton()});
    getContentLayout()->addLayout(
        makeColumn({{scene_view_->wrapInScrollArea(), 5}, {trace_view_->wrapInScrollArea(), 3}}));

    new QShortcut(Qt::Key_Space, this, [this] { setPlaying(!frame_timer_.isActive()); });
    connect(slider_, &QSlider::valueChanged, this, [this] { showCurrentFrame(); });
    frame_timer_.setInterval(20);
    connect(&frame_timer_, &QTimer::timeout, this, [this] {
      remainder_ms_ += static_cast<double>(elapsed_timer_.restart()) * kSpeeds[speed_box_->currentIndex()];
      const auto step_ms = static_cast<int>(remainder_ms_);
      remainder_ms_ -= step_ms;
      slider_->setValue(slider_->value() + step_ms);
      if (slider_->value() == slider_->maximum()) setPlaying(false);
    });
  }

 private:
  void setPlaying(bool is_playing) {
    is_playing = is_playing && replay_;
    if (is_playing && slider_->value() == slider_->maximum()) slider_->setValue(slider_->minimum());
    elapsed_timer_.start();
    is_playing ? frame_timer_.start() : frame_timer_.stop();
    play_button_->setText(is_playing ? "Pause" : "Play");
  }

  void hideEvent(QHideEvent* /*event*/) override { setPlaying(false); }

  void redrawView() override {
    computeView(
        [](const ViewSource& source, const Progress&) { return std::make_shared<const Replay>(makeReplay(source)); },
        [this](const std::shared_ptr<const Replay>& replay) {
          if (replay->tracks.empty()) return cancelComputation(kNoViewerMessage);
          replay_ = replay;
          const auto to_integer_ms = [](double time_ms) { return static_cast<int>(std::clamp(time_ms, 0.0, 1e9)); };
          slider_->setRange(to_integer_ms(replay->from_ms), to_integer_ms(replay->to_ms));
          trace_view_->setFigure(makeTraceFigure(replay));
          showCurrentFrame();
          setExportable({.file_stem = "replay", .capture_figure = [this] {
                           return stackFigures(scene_view_->getFigure(), trace_view_->getFigure());
                         }});
        });
  }

  void showCurrentFrame() {
    time_label_->setText(QString::number(slider_->value() / 1000.0, 'f', 2) + " s");
    if (replay_) scene_view_->setScene(replay_->makeSceneAt(slider_->value()));
  }

  void showMessage(const QString& message) override {
    replay_.reset();
    setPlaying(false);
    scene_view_->showMessage(message);
    trace_view_->showMessage("");
  }

  QPushButton* play_button_ = makeButton("Play", [this] { setPlaying(!frame_timer_.isActive()); });
  QComboBox* speed_box_;
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QLabel* time_label_ = makeLabel("");
  SceneView* scene_view_ = new SceneView;
  TraceView* trace_view_ = new TraceView(slider_);
  std::shared_ptr<const Replay> replay_;
  QTimer frame_timer_;
  QElapsedTimer elapsed_timer_;
  double remainder_ms_ = 0;
};

}  // namespace

Page* makeReplayPage(Jobs& jobs, SharedViewState& view_state) { return new ReplayPage(jobs, view_state); }

}  // namespace gazewright::app
