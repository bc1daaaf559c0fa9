#include "app/gui/design/value_box.h"

#include <QLineEdit>
#include <QSignalBlocker>
#include <utility>

namespace gazewright::app {

ValueBox::ValueBox(const QString& text, const QString& placeholder, std::function<QStringList()> list_suggestions,
                   const std::function<void(const QString&)>& on_edited)
    : list_suggestions_(std::move(list_suggestions)) {
  setEditable(true);
  setInsertPolicy(NoInsert);
  setCompleter(nullptr);
  setMaxVisibleItems(20);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(5);
  setEditText(text);
  lineEdit()->setPlaceholderText(placeholder);
  connect(this, &QComboBox::editTextChanged, this, [on_edited](const QString& edited) { on_edited(edited.trimmed()); });
}

void ValueBox::showPopup() {
  {
    const QSignalBlocker signal_blocker(this);
    const QString text = currentText();
    clear();
    addItems(list_suggestions_());
    setCurrentIndex(findText(text));
    setEditText(text);
  }
  QComboBox::showPopup();
}

}  // namespace gazewright::app
