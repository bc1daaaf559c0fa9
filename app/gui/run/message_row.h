#pragma once

#include <QString>

#include "app/gui/widgets/form.h"

namespace gazewright::app {

// Shows `text` in `label`, a row of `form`, or hides the row if `text` is empty. The dialog grows to fit the wrapped
// text.
inline void setMessageRow(Form& form, QLabel& label, const QString& text) {
  label.setText(text);
  label.setTextInteractionFlags(Qt::TextSelectableByMouse);
  label.setMinimumHeight(0);
  form.setRowVisible(&label, !text.isEmpty());
  if (text.isEmpty() || !label.isVisible()) return;
  label.window()->layout()->activate();
  label.setMinimumHeight(label.heightForWidth(label.width()));
}

}  // namespace gazewright::app
