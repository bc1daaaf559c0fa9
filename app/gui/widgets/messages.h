#pragma once

#include <QWidget>
#include <functional>
#include <string>
#include <vector>

namespace gazewright::app {

// Escapes `text`, which a tooltip would otherwise interpret as HTML.
[[nodiscard]] QString escapeToolTip(const QString& text);
// Shows `message` in the status bar of the window of `widget`.
void showStatusMessage(QWidget* widget, const QString& message);
// Does nothing if `message` is empty, which denotes a cancelled job.
void showError(QWidget* parent, const QString& message);
// Lists `warnings`, if there are any, below `heading` in a message box that does not block the window.
void showWarnings(QWidget* parent, const QString& heading, const std::vector<std::string>& warnings);

// Calls `operation` and returns true, or shows the error and returns false if it throws.
bool runOrShowError(QWidget* parent, const std::function<void()>& operation);

}  // namespace gazewright::app
