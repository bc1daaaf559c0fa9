#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QListWidget>
#include <QMenu>
#include <QSlider>
#include <QTabBar>
#include <QTest>
#include <format>
#include <set>

#include "app/gui/pages/page.h"
#include "app/gui/widgets/figure_view.h"
#include "app/gui/widgets/table_view.h"
#include "tests/app/support/gui_driver.h"
#include "tests/benchmarks/window/actions.h"

namespace gazewright {
namespace {

// Discovers and exercises all controls of a page, so that new controls are timed without changes to this file.
class ControlSweep {
 public:
  ControlSweep(TimingDriver& driver, bool time_exports)
      : driver_(&driver), page_(app::waitForWidget<app::Page>(driver.getWindow())), time_exports_(time_exports) {}

  // Each view selected by a button row or tab bar has its own controls.
  void exercisePage() {
    exerciseView();
    for (QPushButton* button : findEnabledWidgets<QPushButton>()) {
      if (!button->isCheckable() || button->isChecked()) continue;
      applyChange(button->text(), [&] { button->click(); });
      exerciseView();
    }
    for (QTabBar* tabs : findEnabledWidgets<QTabBar>()) {
      for (int index = 1; index <= tabs->count(); ++index) {
        applyChange(tabs->tabText(index % tabs->count()), [&] { tabs->setCurrentIndex(index % tabs->count()); });
        if (index < tabs->count()) exerciseView();
      }
    }
    for (QButtonGroup* group : page_->findChildren<QButtonGroup*>()) group->button(0)->click();
  }

 private:
  template <typename Widget>
  [[nodiscard]] QList<Widget*> findEnabledWidgets() const {
    QList<Widget*> found;
    for (QWidget* child : page_->findChildren<QWidget*>()) {
      auto* widget = dynamic_cast<Widget*>(child);
      if (widget && child->isVisible() && child->isEnabled()) found << widget;
    }
    return found;
  }

  template <typename Widget>
  void forEachUnvisited(const std::function<void(Widget&)>& visit) {
    for (Widget* widget : findEnabledWidgets<Widget>()) {
      if (visited_widgets_.insert(widget).second) visit(*widget);
    }
  }

  // When exports are timed, changes are applied without timing.
  void applyChange(const QString& name, const std::function<void()>& action_callback) {
    if (!time_exports_) return driver_->timeStep(name, action_callback);
    action_callback();
    driver_->waitUntilIdle();
  }

  void exerciseView() {
    driver_->waitUntilIdle();
    if (time_exports_) return exerciseExports();
    exerciseComboBoxes();
    forEachUnvisited<QCheckBox>([&](QCheckBox& box) {
      for (const char* suffix : {"", ", back"}) applyChange(box.text() + suffix, [&] { box.click(); });
    });
    forEachUnvisited<QDoubleSpinBox>([&](QDoubleSpinBox& box) {
      applyChange(box.toolTip().left(20), [&] { box.stepUp(); });
      applyChange("back", [&] { box.stepDown(); });
    });
    if (const auto sliders = findEnabledWidgets<QSlider>(); !sliders.empty())
      applyChange("slide", [&] { sliders.front()->triggerAction(QSlider::SliderPageStepAdd); });
    for (QPushButton* button : findEnabledWidgets<QPushButton>()) {
      if (!QStringList{"Swap", "Equal", "Fitted", "A*"}.contains(button->text())) continue;
      applyChange(button->text(), [&] { button->click(); });
    }
    exerciseLists();
    forEachUnvisited<app::SceneView>([&](app::SceneView& view) {
      applyChange("zoom in", [&] { QTest::keyClick(&view, Qt::Key_Plus); });
      applyChange("zoom out", [&] { QTest::keyClick(&view, Qt::Key_0); });
    });
    for (app::TableView* table : findEnabledWidgets<app::TableView>()) exerciseTable(*table);
  }

  void exerciseComboBoxes() {
    constexpr int kMaxEntries = 30;  // Longer lists contain images or subjects, so one entry is representative.
    forEachUnvisited<QComboBox>([&](QComboBox& box) {
      if (box.isEditable()) return;
      const int initial_index = box.currentIndex();
      for (int index = 1; index < (box.count() > kMaxEntries ? 2 : box.count()); ++index) {
        const int entry = (initial_index + index) % box.count();
        applyChange(box.itemText(entry), [&] { box.setCurrentIndex(entry); });
      }
      box.setCurrentIndex(initial_index);
      driver_->waitUntilIdle();
    });
  }

  void exerciseLists() {
    forEachUnvisited<QListWidget>([&](QListWidget& list) {
      if (list.count() < 2) return;
      if (list.objectName() == "images")
        return applyChange("next image", [&] { list.setCurrentRow(list.currentRow() + 1); });
      QListWidgetItem* item = list.item(1);
      for (const char* suffix : {"", ", back"}) {
        applyChange("tick one of the " + list.objectName() + suffix,
                    [&] { item->setCheckState(item->checkState() == Qt::Checked ? Qt::Unchecked : Qt::Checked); });
      }
    });
  }

  void exerciseTable(app::TableView& table) {
    if (table.getTable().rows.empty()) return;
    applyChange("sort", [&] { Q_EMIT table.horizontalHeader()->sectionClicked(1); });
    applyChange("select all", [&] { table.selectAll(); });
    applyChange("copy", [&] { QTest::keySequence(&table, QKeySequence::Copy); });
    table.clearSelection();
  }

  void exerciseExports() {
    for (const QPushButton* button : findEnabledWidgets<QPushButton>()) {
      for (QAction* entry : button->menu() ? button->menu()->actions() : QList<QAction*>()) {
        if (entry->isSeparator() || !entry->isEnabled()) continue;
        if (entry->text().endsWith(u'…'))
          app::acceptNextFileDialog(driver_->getTemporaryPath(QString::number(++file_count_)));
        driver_->timeStep(entry->text(), [&] { entry->trigger(); });
      }
    }
  }

  TimingDriver* driver_;
  app::Page* page_;
  bool time_exports_;
  std::set<const QWidget*> visited_widgets_;
  int file_count_ = 0;
};

void replayOneSecond(TimingDriver& driver) {
  driver.timeStep("play", [&] {
    auto* play = app::waitForWidget<QPushButton>(driver.getWindow(), "Play");
    play->click();
    QTest::qWait(1000);
    play->click();
  });
}

void showAllSubjects(TimingDriver& driver) {
  driver.timeButtonPress("All");
  driver.timeButtonPress("Side by side");
  driver.timeButtonPress("Overlay");
  driver.timeButtonPress("None");
  app::waitForWidget<QListWidget>(driver.getWindow(), "subjects")->item(0)->setCheckState(Qt::Checked);
}

}  // namespace

std::vector<WindowAction> makeViewActions() {
  std::vector<WindowAction> actions;
  QString previous_title = "Scanpaths";
  for (const char* title :
       {"Replay", "Heat maps", "Sequences", "Transitions", "Similarity", "Charts", "AOIs", "Quality", "Recordings",
        "MPD", "Sp", "Tables", "Leaderboard", "Attention", "Conspicuity", "Combination", "Fit or add", "Scanpaths"}) {
    const auto open_page = [title](TimingDriver& driver) {
      driver.timeStep("open", [&] { app::openPage(driver.getWindow(), title); });
    };
    actions.push_back({std::format("page {}", title), std::exchange(previous_title, title), open_page});
    actions.push_back({std::format("controls of {}", title), title,
                       [](TimingDriver& driver) { ControlSweep(driver, false).exercisePage(); }});
    actions.push_back({std::format("exports of {}", title), title,
                       [](TimingDriver& driver) { ControlSweep(driver, true).exercisePage(); }});
  }
  actions.push_back({"replay one second", "Replay", replayOneSecond});
  actions.push_back({"show all subjects at once", "Scanpaths", showAllSubjects});
  actions.push_back({"light or dark", "Scanpaths", [](TimingDriver& driver) {
                       for (int toggle_count = 0; toggle_count < 2; ++toggle_count)
                         driver.timeButtonPress("Light or dark");
                     }});
  return actions;
}

}  // namespace gazewright
