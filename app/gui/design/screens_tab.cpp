#include "app/gui/design/screens_tab.h"

#include <QMenu>
#include <QSignalBlocker>
#include <algorithm>
#include <array>
#include <format>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

#include "app/gui/design/design_form.h"

namespace gazewright::app {
namespace {

struct RenderedPreview {
  std::shared_ptr<const DesignPreview> preview;
  std::vector<QImage> thumbnails;
};

QImage renderThumbnail(const DesignPreview& preview, const ScreenPreview& screen) {
  if (!screen.screen) return {};
  const Size size_px = preview.geometry.size_px;
  const experiment::FrameState state{.gaze_px = Point{size_px.width / 2.0, size_px.height / 2.0}};
  const auto content = experiment::composeFrame(screen.screen, preview.protocol, preview.geometry, state);
  return renderSubjectScreen(content, preview.geometry)
      .scaled(2 * ScreenTimeline::kThumbnailSize, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

std::string formatTrialCaption(const Trial& trial) {
  std::string caption = std::format("Trial {}{}", trial.number, trial.practice ? " (practice)" : "");
  for (const auto& [name, value] : trial.variables) {
    if (!value.empty()) caption += std::format(" · {} {}", name, value);
  }
  return caption;
}

}  // namespace

ScreensTab::ScreensTab(DesignDocument& document, const DesignChecker& checker, Jobs& jobs)
    : document_(&document),
      checker_(&checker),
      jobs_(&jobs),
      timeline_(new ScreenTimeline([this](int from_index, int to_index) { moveSelectedScreen(from_index, to_index); })),
      inspector_(new ScreenInspector(document, checker, [this] { return listAoiNames(); })) {
  inspector_->setFixedWidth(420);
  setLayout(makeRow({{makeColumn({makeToolRow(), timeline_, {player_, 1}, makePreviewRow()}, 8), 1}, inspector_}, 14));
  connect(timeline_, &QListWidget::currentRowChanged, this, [this] { showSelectedScreen(); });
  connect(checker_, &DesignChecker::reportChanged, this,
          [this] { timeline_->setProblems(checker_->getReport().problems); });
}

QLayout* ScreensTab::makeToolRow() {
  QBoxLayout* row = makeRow({}, 6);
  task_box_ = addComboBox(row, "Task", {"Change detection", "Free viewing", "Custom task"}, [this] {
    editScreens("changing the task", 0, std::bind_back(setTask, static_cast<Task>(task_box_->currentIndex())));
  });
  QPushButton* add_button = makeButton("Add screen", [] {}, "menu");
  add_button->setMenu(new QMenu(add_button));
  for (const auto& [index, label] : std::views::enumerate(kScreenKindLabels.names))
    add_button->menu()->addAction(toQString(label), [this, kind = static_cast<ScreenKind>(index)] { addScreen(kind); });
  const auto duplicate_screen = [this] {
    const int index = timeline_->currentRow();
    editScreens("duplicating a screen", index + 1, [index](ProtocolSettings& protocol) {
      insertScreen(protocol, index + 1, protocol.getScreens().at(index));
    });
  };
  const auto remove_screen = [this] {
    const int index = timeline_->currentRow();
    editScreens("removing a screen", index, std::bind_back(removeScreen, index));
  };
  const auto move_by = [this](int offset) {
    return [this, offset] { moveSelectedScreen(timeline_->currentRow(), timeline_->currentRow() + offset); };
  };
  screen_buttons_ = {makeButton("Earlier", move_by(-1)), makeButton("Later", move_by(1)),
                     makeButton("Duplicate", duplicate_screen), makeButton("Remove", remove_screen)};
  addItems(row, {add_button, kStretch});
  for (QPushButton* button : screen_buttons_) row->addWidget(button);
  return row;
}

QLayout* ScreensTab::makePreviewRow() {
  row_box_->setObjectName("Previewed row");
  row_box_->setToolTip("The row of the table of trials that is previewed");
  row_box_->setPrefix("Row ");
  row_box_->setMinimum(1);
  connect(row_box_, &QSpinBox::valueChanged, this, [this] { startPreview(); });
  trial_label_->setWordWrap(false);
  trial_label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QPushButton* play_button = makeButton("Play trial", [] {});
  play_button->setCheckable(true);
  play_button->setToolTip("A click in the preview stands for the response, and the pointer for gaze");
  connect(play_button, &QPushButton::clicked, this,
          [this](bool is_checked) { is_checked ? player_->playTrial() : player_->stopTrial(); });
  player_->on_playback_changed = [this, play_button](std::optional<std::size_t> screen_index) {
    play_button->setChecked(screen_index.has_value());
    if (screen_index) timeline_->setCurrentRow(static_cast<int>(*screen_index));
  };
  QCheckBox* flicker_box =
      makeCheckBox("Play flicker", true, [this](bool is_checked) { player_->setFlickerEnabled(is_checked); });
  return makeRow({row_box_, {trial_label_, 1}, flicker_box, play_button}, 8);
}

void ScreensTab::showEvent(QShowEvent* /*event*/) { refreshContent(); }

void ScreensTab::refreshContent() {
  if (!isVisible()) return;
  const std::array signal_blockers{QSignalBlocker(task_box_), QSignalBlocker(row_box_), QSignalBlocker(timeline_)};
  task_box_->setCurrentIndex(std::to_underlying(document_->getProtocol().task));
  row_box_->setMaximum(std::max(1, static_cast<int>(document_->getTrials().size())));
  row_box_->setSuffix(QString(" of %1").arg(row_box_->maximum()));
  row_box_->setEnabled(!document_->getTrials().empty());
  timeline_->setScreens(document_->getProtocol().getScreens());
  timeline_->setProblems(checker_->getReport().problems);
  if (timeline_->currentRow() < 0) timeline_->setCurrentRow(0);
  showSelectedScreen();
  startPreview();
}

void ScreensTab::selectScreen(const ScreenName& name) {
  const std::vector<ScreenSpec> screens = document_->getProtocol().getScreens();
  const auto screen = std::ranges::find(screens, name, &ScreenSpec::name);
  if (screen != screens.end()) timeline_->setCurrentRow(static_cast<int>(screen - screens.begin()));
}

void ScreensTab::selectTrial(int row_index) { row_box_->setValue(row_index + 1); }

void ScreensTab::editScreens(const QString& undo_text, int selected_index,
                             const std::function<void(ProtocolSettings&)>& edit) {
  if (applyProtocolEdit(this, *document_, undo_text, edit))
    timeline_->setCurrentRow(std::min(selected_index, timeline_->count() - 1));
}

void ScreensTab::addScreen(ScreenKind kind) {
  // A fixation cross usually starts a trial.
  const bool is_first = kind == ScreenKind::Fixation && timeline_->currentRow() <= 0;
  const int index = is_first ? 0 : timeline_->currentRow() + 1;
  editScreens("adding a screen", index,
              [=](ProtocolSettings& protocol) { insertScreen(protocol, index, makeScreen(kind, protocol.language)); });
}

void ScreensTab::moveSelectedScreen(int from_index, int to_index) {
  if (from_index < 0 || to_index < 0 || to_index >= timeline_->count() || from_index == to_index) return;
  editScreens("moving a screen", to_index, std::bind_back(moveScreen, from_index, to_index));
}

void ScreensTab::showSelectedScreen() {
  for (QPushButton* button : screen_buttons_) button->setEnabled(timeline_->currentRow() >= 0);
  const std::size_t screen_index = std::max(0, timeline_->currentRow());
  inspector_->setScreenIndex(screen_index);
  player_->showScreen(screen_index);
}

void ScreensTab::startPreview() {
  const std::vector<Trial>& trials = document_->getTrials();
  const std::size_t row_index = row_box_->value() - 1;
  const Trial trial = row_index < trials.size() ? trials[row_index] : Trial{.number = 1};
  trial_label_->setText(trials.empty() ? "No trials yet. Add them under Trials."
                                       : toQString(formatTrialCaption(trial)));
  const auto render_preview = [settings = document_->getSettings(), trial,
                               stimuli = checker_->getStimuli()](const Progress& progress) {
    const auto preview =
        std::make_shared<const DesignPreview>(prepareDesignPreview(settings, trial, stimuli, progress));
    const auto render_thumbnail = [&](std::size_t index) { return renderThumbnail(*preview, preview->screens[index]); };
    return RenderedPreview{preview, parallelMap(preview->screens.size(), render_thumbnail, progress)};
  };
  const auto show_preview = [this](const RenderedPreview& rendered) {
    preview_ = rendered.preview;
    for (const auto& [index, screen] : std::views::enumerate(preview_->screens))
      timeline_->setThumbnail(static_cast<int>(index), rendered.thumbnails[index], screen.is_skipped);
    player_->setPreview(preview_);
  };
  preview_job_ = jobs_->startJob("Drawing the preview", render_preview, show_preview, [this](const QString& error) {
    player_->setPreview(nullptr);
    player_->showMessage(error);
  });
}

QStringList ScreensTab::listAoiNames() const {
  const std::size_t screen_index = std::max(0, timeline_->currentRow());
  QStringList names;
  if (!preview_ || screen_index >= preview_->screens.size() || !preview_->screens[screen_index].screen) return names;
  for (const auto& image : preview_->screens[screen_index].screen->images | std::views::values)
    names += toQStringList(image.stimulus->aois, &Aoi::name);
  names.removeDuplicates();
  return names;
}

}  // namespace gazewright::app
