#include "app/gui/widgets/controls.h"

#include <QMouseEvent>

namespace gazewright::app {

QLabel* makeLabel(const QString& text, const char* role) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setProperty("role", role);
  return label;
}

QPushButton* makeButton(const QString& text, const std::function<void()>& on_clicked, const char* role) {
  auto* button = new QPushButton(text);
  button->setObjectName(QString(text).remove(u'…'));
  button->setProperty("role", role);
  button->setAutoDefault(false);
  QObject::connect(button, &QPushButton::clicked, button, on_clicked);
  return button;
}

QCheckBox* makeCheckBox(const QString& label, bool is_checked, const std::function<void(bool)>& on_toggled) {
  auto* box = new QCheckBox(label);
  box->setObjectName(label);
  box->setChecked(is_checked);
  QObject::connect(box, &QCheckBox::toggled, box, on_toggled);
  return box;
}

QComboBox* makeEditableComboBox() {
  auto* box = new QComboBox;
  box->setEditable(true);
  box->setInsertPolicy(QComboBox::NoInsert);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  return box;
}

QButtonGroup* addSegmentedButtons(QBoxLayout* row, const QStringList& labels, const std::function<void()>& on_changed) {
  auto* group = new QButtonGroup(row);
  QBoxLayout* button_layout = makeRow({}, 0);
  row->addLayout(button_layout);
  for (const QString& label : labels) {
    QPushButton* button = makeButton(label, on_changed, "segment");
    button->setCheckable(true);
    group->addButton(button, button_layout->count());
    button_layout->addWidget(button);
  }
  group->button(0)->setChecked(true);
  return group;
}

QComboBox* addComboBox(QBoxLayout* row, const QString& label, const QStringList& entries,
                       const std::function<void()>& on_changed) {
  auto* box = new QComboBox;
  box->setObjectName(label);
  box->setToolTip(label);
  box->setAccessibleName(label);
  box->setMaxVisibleItems(26);
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  box->setMaximumWidth(300);
  box->addItems(entries);
  QObject::connect(box, &QComboBox::currentIndexChanged, box, on_changed);
  row->addWidget(box);
  return box;
}

QCheckBox* addCheckBox(QBoxLayout* row, const QString& label, bool is_checked,
                       const std::function<void()>& on_changed) {
  QCheckBox* box = makeCheckBox(label, is_checked, [on_changed](bool) { on_changed(); });
  row->addWidget(box);
  return box;
}

void addUndoButtons(QBoxLayout* row, QUndoStack& undo_stack) {
  QPushButton* undo_button = makeButton("Undo", [&undo_stack] { undo_stack.undo(); });
  QPushButton* redo_button = makeButton("Redo", [&undo_stack] { undo_stack.redo(); });
  const auto update_buttons = [&undo_stack, undo_button, redo_button] {
    undo_button->setEnabled(undo_stack.canUndo());
    undo_button->setToolTip(QString("Undo %1 (Ctrl+Z)").arg(undo_stack.undoText()));
    redo_button->setEnabled(undo_stack.canRedo());
    redo_button->setToolTip(QString("Redo %1 (Ctrl+Shift+Z)").arg(undo_stack.redoText()));
  };
  QObject::connect(&undo_stack, &QUndoStack::indexChanged, undo_button, update_buttons);
  update_buttons();
  addItems(row, {undo_button, redo_button});
}

void repopulateComboBox(QComboBox& box, const QStringList& entries) {
  const QSignalBlocker signal_blocker(box);
  // The user's selection may be temporarily absent from `entries`, as models are until they have run.
  if (box.currentText() != box.property("restored_text")) box.setProperty("selected_text", box.currentText());
  box.clear();
  box.addItems(entries);
  box.setCurrentIndex(std::max(0, box.findText(box.property("selected_text").toString())));
  box.setProperty("restored_text", box.currentText());
}

std::optional<std::string> getSelectedEntry(const QComboBox& box) {
  return box.currentIndex() > 0 ? std::optional(box.currentText().toStdString()) : std::nullopt;
}

ImageList::ImageList() {
  setObjectName("images");
  setUniformItemSizes(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setTextElideMode(Qt::ElideMiddle);
}

void ImageList::setImages(const QStringList& names) {
  const QSignalBlocker signal_blocker(this);
  clear();
  addItems(names);
}

void ImageList::selectImage(const QString& name) {
  const QSignalBlocker signal_blocker(this);
  setCurrentItem(findItems(name, Qt::MatchExactly).value(0, item(0)));
}

CheckList::CheckList(const QString& name, std::function<void()> on_changed) : on_changed_(std::move(on_changed)) {
  setObjectName(name);
  setUniformItemSizes(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(this, &QListWidget::itemChanged, this, [this] { on_changed_(); });
}

QListWidgetItem* CheckList::addEntry(const std::string& name, const QString& text, bool is_checked) {
  auto* new_item = new QListWidgetItem(text);
  new_item->setData(Qt::UserRole, toQString(name));
  new_item->setCheckState(is_checked ? Qt::Checked : Qt::Unchecked);
  new_item->setToolTip(escapeToolTip(text));
  addItem(new_item);
  return new_item;
}

void CheckList::setCheckedNames(const std::vector<std::string>& names) {
  const QSignalBlocker signal_blocker(this);
  for (int index = 0; index < count(); ++index) {
    const bool is_listed = std::ranges::contains(names, item(index)->data(Qt::UserRole).toString().toStdString());
    item(index)->setCheckState(is_listed ? Qt::Checked : Qt::Unchecked);
  }
}

void CheckList::setAllChecked(bool is_checked) {
  {
    const QSignalBlocker signal_blocker(this);
    for (int index = 0; index < count(); ++index) item(index)->setCheckState(is_checked ? Qt::Checked : Qt::Unchecked);
  }
  on_changed_();
}

std::vector<std::string> CheckList::getCheckedNames() const {
  std::vector<std::string> names;
  for (int index = 0; index < count(); ++index) {
    if (item(index)->checkState() == Qt::Checked)
      names.push_back(item(index)->data(Qt::UserRole).toString().toStdString());
  }
  return names;
}

QLayout* CheckList::makeHeading(const QString& text) {
  return makeRow({{makeLabel(text, "heading"), 1},
                  makeButton(
                      "All", [this] { setAllChecked(true); }, "link"),
                  makeButton(
                      "None", [this] { setAllChecked(false); }, "link")},
                 8);
}

void CheckList::mousePressEvent(QMouseEvent* event) {
  QListWidgetItem* clicked_item = itemAt(event->position().toPoint());
  if (!clicked_item) return;
  setCurrentItem(clicked_item, QItemSelectionModel::NoUpdate);
  if (event->modifiers().testFlag(Qt::ControlModifier)) setCheckedNames({});
  clicked_item->setCheckState(clicked_item->checkState() == Qt::Checked ? Qt::Unchecked : Qt::Checked);
}

}  // namespace gazewright::app
