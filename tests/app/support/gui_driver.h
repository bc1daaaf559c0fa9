#pragma once

#include <QTableView>
#include <QWidget>
#include <functional>
#include <string>

#include "app/controller/jobs.h"
#include "app/gui/widgets/figure_view.h"
#include "core/base/error.h"

// Drives the GUI with simulated user input. Widgets are located by object name.
namespace gazewright::app {

// Processes events until `condition` is true. Throws Error, naming `description`, after a timeout of two minutes.
void waitUntil(const char* description, const std::function<bool()>& condition);
void waitUntilIdle(const Jobs& jobs);

// Waits for a visible descendant of `parent` with type Widget and object name `name`. An empty `name` matches any.
template <typename Widget>
Widget* waitForWidget(const QWidget& parent, const QString& name = {}) {
  Widget* found_widget = nullptr;
  waitUntil(name.isEmpty() ? "a widget" : qUtf8Printable(name), [&] {
    for (QWidget* child : parent.findChildren<QWidget*>(name.isEmpty() ? QString() : name)) {
      found_widget = child->isVisible() ? dynamic_cast<Widget*>(child) : nullptr;
      if (found_widget) return true;
    }
    return false;
  });
  return found_widget;
}

// Returns true if `parent` or any descendant view is drawing, saving or copying.
bool hasBusyView(const QWidget& parent);
// Returns an image of `widget` after all its rendering has finished.
QImage grabRenderedImage(QWidget& widget);

void clickButton(const QWidget& parent, const QString& button_name);
// Replaces the contents of the line edit `field_name` with `text`, and presses Return.
void enterText(const QWidget& parent, const QString& field_name, const QString& text);
// Maps `position_px` from image to `view` coordinates.
QPoint mapImageToView(const SceneView& view, QPointF position_px);
void dragMouse(SceneView& view, QPointF from_px, QPointF to_px);
void pressShortcut(QWidget& window, const QKeySequence& keys);
// Selects the page `title` in the workspace's navigation list.
void openPage(const QWidget& window, const QString& title);
// Calls `fill_dialog` with the next modal dialog once it is open. `fill_dialog` must close it.
void handleNextDialog(const std::function<void(QWidget&)>& fill_dialog);
// Clicks the button `button_name` of `parent`, and calls `fill_dialog` with the dialog that it opens.
void openDialog(const QWidget& parent, const QString& button_name, const std::function<void(QWidget&)>& fill_dialog);
void acceptNextFileDialog(const QString& file_path);
// Calls `action`, and returns the text of the last message box that it opens, which is closed with Escape.
std::string captureError(const std::function<void()>& action);
// Opens the menu of the button `button_name`, and triggers its entry `entry_text`.
void triggerMenuEntry(const QWidget& parent, const QString& button_name, const QString& entry_text);
// Selects the tab `title` of the first visible tab widget in `parent`.
void openTab(const QWidget& parent, const QString& title);
// Adds images on the Trials tab of the Design page. `quoted_paths` has each path in double quotes.
void addImagesInEditor(const QWidget& window, const QString& quoted_paths, const QString& columns);
// Returns the displayed cells of `row`, separated by "|".
std::string getRowText(const QTableView& grid, int row);

// Saves an image of `widget` as `name`.png in the directory GAZEWRIGHT_SCREENSHOTS, if that variable is set.
void saveScreenshot(QWidget& widget, const QString& name);

}  // namespace gazewright::app
