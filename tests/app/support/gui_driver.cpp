#include "tests/app/support/gui_driver.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTabWidget>
#include <QTest>
#include <QTimer>

#include "app/gui/widgets/table_view.h"

namespace gazewright::app {

void waitUntil(const char* description, const std::function<bool()>& condition) {
  constexpr int kTimeoutMs = 120'000;
  if (!QTest::qWaitFor(condition, kTimeoutMs))
    throw Error("timed out after {} ms waiting for {}", kTimeoutMs, description);
}

void waitUntilIdle(const Jobs& jobs) {
  waitUntil("the jobs", [&] { return !jobs.getActivity(); });
}

bool hasBusyView(const QWidget& parent) {
  const auto is_busy = [](const QWidget* widget) {
    const auto* canvas = dynamic_cast<const Canvas*>(widget);
    const auto* table = dynamic_cast<const TableView*>(widget);
    return (canvas && canvas->isDrawing()) || (table && table->isBusy());
  };
  return is_busy(&parent) || std::ranges::any_of(parent.findChildren<QWidget*>(), is_busy);
}

QImage grabRenderedImage(QWidget& widget) {
  QImage image;
  waitUntil("the drawing", [&] {
    image = widget.grab().toImage();
    return !hasBusyView(widget);
  });
  return image;
}

void clickButton(const QWidget& parent, const QString& button_name) {
  auto* found_widget = waitForWidget<QAbstractButton>(parent, button_name);
  waitUntil("the button to be enabled", [found_widget] { return found_widget->isEnabled(); });
  found_widget->click();
}

void enterText(const QWidget& parent, const QString& field_name, const QString& text) {
  auto* line_edit = waitForWidget<QLineEdit>(parent, field_name);
  line_edit->selectAll();
  QTest::keyClicks(line_edit, text);
  QTest::keyClick(line_edit, Qt::Key_Return);
}

QPoint mapImageToView(const SceneView& view, QPointF position_px) {
  return view.findPanelFrame().value().view_from_image.map(position_px).toPoint();
}

void dragMouse(SceneView& view, QPointF from_px, QPointF to_px) {
  const QPoint end_point = mapImageToView(view, to_px);
  QTest::mousePress(&view, Qt::LeftButton, {}, mapImageToView(view, from_px));
  QTest::mouseMove(&view, end_point);
  QTest::mouseRelease(&view, Qt::LeftButton, {}, end_point);
}

void pressShortcut(QWidget& window, const QKeySequence& keys) {
  // Shortcuts require an active window, and Xvfb has no window manager to restore the focus after a dialog.
  window.activateWindow();
  waitUntil("the window to be active", [&] { return window.isActiveWindow(); });
  QTest::keySequence(&window, keys);
}

void openPage(const QWidget& window, const QString& title) {
  auto* navigation = waitForWidget<QListWidget>(window, "navigation");
  const auto items = navigation->findItems(title, Qt::MatchExactly);
  if (items.empty()) throw Error("no page has the title \"{}\"", title.toStdString());
  navigation->setCurrentItem(items.front());
}

void handleNextDialog(const std::function<void(QWidget&)>& fill_dialog) {
  auto* timer = new QTimer(qApp);
  QObject::connect(timer, &QTimer::timeout, [timer, fill_dialog, previous_dialog = QApplication::activeModalWidget()] {
    QWidget* dialog = QApplication::activeModalWidget();
    if (dialog == nullptr || dialog == previous_dialog) return;
    timer->stop();
    fill_dialog(*dialog);
    timer->deleteLater();
  });
  timer->start(10);
}

void openDialog(const QWidget& parent, const QString& button_name, const std::function<void(QWidget&)>& fill_dialog) {
  handleNextDialog(fill_dialog);
  clickButton(parent, button_name);
}

void acceptNextFileDialog(const QString& file_path) {
  handleNextDialog([file_path](QWidget& dialog) {
    waitForWidget<QLineEdit>(dialog, "fileNameEdit")->setText(file_path);
    dynamic_cast<QDialog&>(dialog).accept();
  });
}

std::string captureError(const std::function<void()>& action) {
  std::string text;
  QTimer timer;
  QObject::connect(&timer, &QTimer::timeout, [&] {
    auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    if (!box) return;
    text = box->text().toStdString();
    box->close();
  });
  timer.start(1);
  action();
  return text;
}

void triggerMenuEntry(const QWidget& parent, const QString& button_name, const QString& entry_text) {
  QMenu* menu = waitForWidget<QPushButton>(parent, button_name)->menu();
  Q_EMIT menu->aboutToShow();
  for (QAction* action : menu->actions()) {
    if (action->text() == entry_text && action->isEnabled()) return action->trigger();
  }
  throw Error("the menu \"{}\" has no enabled entry \"{}\"", button_name.toStdString(), entry_text.toStdString());
}

void openTab(const QWidget& parent, const QString& title) {
  auto* tabs = waitForWidget<QTabWidget>(parent);
  for (int index = 0; index < tabs->count(); ++index) {
    if (tabs->tabText(index) == title) return tabs->setCurrentIndex(index);
  }
  throw Error("no tab has the title \"{}\"", title.toStdString());
}

void addImagesInEditor(const QWidget& window, const QString& quoted_paths, const QString& columns) {
  openDialog(window, "Add images", [&](QWidget& file_dialog) {
    waitForWidget<QLineEdit>(file_dialog, "fileNameEdit")->setText(quoted_paths);
    handleNextDialog([&](QWidget& dialog) {
      waitForWidget<QLineEdit>(dialog, "Columns")->setText(columns);
      saveScreenshot(dialog, "design-add-images");
      clickButton(dialog, "Add");
    });
    dynamic_cast<QDialog&>(file_dialog).accept();
  });
}

std::string getRowText(const QTableView& grid, int row) {
  QStringList cells;
  for (int column = 0; column < grid.model()->columnCount(); ++column)
    cells << grid.model()->index(row, column).data().toString();
  return cells.join('|').toStdString();
}

void saveScreenshot(QWidget& widget, const QString& name) {
  const QString output_directory = qEnvironmentVariable("GAZEWRIGHT_SCREENSHOTS");
  if (output_directory.isEmpty()) return;
  QTest::qWait(300);
  grabRenderedImage(widget).save(output_directory + '/' + name + ".png");
}

}  // namespace gazewright::app
