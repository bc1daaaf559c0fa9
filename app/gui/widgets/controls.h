#pragma once

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QUndoStack>
#include <vector>

#include "app/gui/widgets/layouts.h"
#include "app/gui/widgets/messages.h"
#include "app/gui/widgets/theme.h"

// Each control uses its label as its object name. The `add` functions append it to `row`.
namespace gazewright::app {

// Returns a word-wrapped plain-text label. `role` selects its style: banner, title, heading, caption, warning or error.
[[nodiscard]] QLabel* makeLabel(const QString& text, const char* role = "");
// The button's object name is `text` without any ellipsis.
[[nodiscard]] QPushButton* makeButton(const QString& text, const std::function<void()>& on_clicked,
                                      const char* role = "");
[[nodiscard]] QCheckBox* makeCheckBox(const QString& label, bool is_checked,
                                      const std::function<void(bool)>& on_toggled);
// Returns a combo box whose items are suggestions for free text.
[[nodiscard]] QComboBox* makeEditableComboBox();

// Adds mutually exclusive buttons with ids from 0.
QButtonGroup* addSegmentedButtons(QBoxLayout* row, const QStringList& labels, const std::function<void()>& on_changed);
QComboBox* addComboBox(QBoxLayout* row, const QString& label, const QStringList& entries,
                       const std::function<void()>& on_changed);
QCheckBox* addCheckBox(QBoxLayout* row, const QString& label, bool is_checked, const std::function<void()>& on_changed);

void addUndoButtons(QBoxLayout* row, QUndoStack& undo_stack);

// Replaces the items of `box` without emitting signals. Restores the user's selection whenever `entries` contains it.
void repopulateComboBox(QComboBox& box, const QStringList& entries);
// Returns nullopt if the first entry, which means all or none, is selected.
[[nodiscard]] std::optional<std::string> getSelectedEntry(const QComboBox& box);

// A list of image names.
class ImageList final : public QListWidget {
 public:
  ImageList();

  // These two emit no signals. If `name` is not listed, the first image is selected.
  void setImages(const QStringList& names);
  void selectImage(const QString& name);
};

// A list of checkable rows. A click anywhere on a row toggles it, and Ctrl+click checks only that row.
class CheckList final : public QListWidget {
 public:
  CheckList(const QString& name, std::function<void()> on_changed = [] {});

  // `addEntry` and `setCheckedNames` do not call `on_changed`.
  QListWidgetItem* addEntry(const std::string& name, const QString& text, bool is_checked);
  void setCheckedNames(const std::vector<std::string>& names);
  void setAllChecked(bool is_checked);
  [[nodiscard]] std::vector<std::string> getCheckedNames() const;
  // Returns a heading with links that check all or no entries.
  [[nodiscard]] QLayout* makeHeading(const QString& text);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }
  void mouseReleaseEvent(QMouseEvent* /*event*/) override {}
  void mouseMoveEvent(QMouseEvent* /*event*/) override {}

 private:
  std::function<void()> on_changed_;
};

}  // namespace gazewright::app
