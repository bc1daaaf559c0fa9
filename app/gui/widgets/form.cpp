#include "app/gui/widgets/form.h"

#include <QFileDialog>
#include <QTimer>

namespace gazewright::app {
namespace {

// Selects its text on focus, because digits typed inside the unit suffix or a text such as "not given" are rejected.
class SelectAllSpinBox final : public QDoubleSpinBox {
  void focusInEvent(QFocusEvent* event) override {
    QDoubleSpinBox::focusInEvent(event);
    QTimer::singleShot(0, this, &QDoubleSpinBox::selectAll);  // After the click has positioned the cursor.
  }
};

}  // namespace

Form::Form(QWidget* parent) : QFormLayout(parent) {
  setHorizontalSpacing(16);
  setVerticalSpacing(8);
}

QDoubleSpinBox* Form::addSpinBox(const QString& label, double value, const Range& range,
                                 const std::function<void(double)>& set_value) {
  auto* box = addEditor(label, new SelectAllSpinBox);
  box->setDecimals(range.decimals);
  box->setRange(range.low, range.high);
  box->setSingleStep(range.decimals > 0 ? 0.1 : 1);
  box->setSuffix(range.unit);
  box->setValue(value / range.scale);
  connect(box, &QDoubleSpinBox::valueChanged, this, [this, label, set_value, scale = range.scale](double number) {
    set_value(number * scale);
    on_changed(label);
  });
  return box;
}

QCheckBox* Form::addBoolField(const QString& label, bool& value) {
  QCheckBox* box = makeCheckBox(label, value, [this, label, &value](bool is_checked) {
    value = is_checked;
    on_changed(label);
  });
  addRow("", box);
  return box;
}

QLineEdit* Form::addTextField(const QString& label, std::string& value) {
  auto* line_edit = addEditor(label, new QLineEdit(toQString(value)));
  connect(line_edit, &QLineEdit::textChanged, this, [this, label, &value](const QString& entered_value) {
    value = entered_value.trimmed().toStdString();
    on_changed(label);
  });
  return line_edit;
}

QPlainTextEdit* Form::addMultilineField(const QString& label, std::string& value, int line_count) {
  auto* text_edit = addEditor(label, new QPlainTextEdit(toQString(value)));
  text_edit->setTabChangesFocus(true);
  text_edit->setFixedHeight(line_count * text_edit->fontMetrics().lineSpacing() + 14);
  connect(text_edit, &QPlainTextEdit::textChanged, this, [this, label, text_edit, &value] {
    value = text_edit->toPlainText().toStdString();
    on_changed(label);
  });
  return text_edit;
}

QComboBox* Form::addChoiceField(const QString& label, const QStringList& entries, int current_index,
                                const std::function<void(int)>& set_index) {
  auto* box = addEditor(label, new QComboBox);
  box->addItems(entries);
  box->setCurrentIndex(current_index);
  connect(box, &QComboBox::currentIndexChanged, this, [this, label, set_index](int index) {
    set_index(index);
    on_changed(label);
  });
  return box;
}

void Form::addPathField(const QString& label, Path& value, const std::function<QString()>& browse_for_path) {
  auto* line_edit = new QLineEdit(pathToQString(value));
  line_edit->setObjectName(label);
  line_edit->setMinimumWidth(320);
  connect(line_edit, &QLineEdit::textChanged, line_edit, [&value](const QString& entered_value) {
    value = (entered_value.section('/', 0, 0) == "~" ? QDir::homePath() + entered_value.mid(1) : entered_value)
                .toStdString();
  });
  const auto browse = [line_edit, browse_for_path] {
    if (const QString selected_path = browse_for_path(); !selected_path.isEmpty()) line_edit->setText(selected_path);
  };
  addRow(label, makeRow({line_edit, makeButton("Browse…", browse)}));
}

void Form::addDirectoryField(const QString& label, Path& value, const QString& caption) {
  addPathField(label, value, [this, caption] { return QFileDialog::getExistingDirectory(parentWidget(), caption); });
}

QPushButton* layoutDialog(QDialog& dialog, const QString& title, QLayout* content, const QString& accept_label,
                          const std::function<void()>& validate_input) {
  dialog.setWindowTitle(title);
  const auto on_accept = [&dialog, validate_input] {
    if (runOrShowError(&dialog, validate_input)) dialog.accept();
  };
  QPushButton* accept_button = makeButton(accept_label, on_accept, "primary");
  QBoxLayout* buttons = makeRow({kStretch, makeButton("Cancel", [&dialog] { dialog.reject(); }), accept_button});
  dialog.setLayout(makeColumn({makeLabel(title, "title"), {content, 1}, buttons}, 14));
  dialog.layout()->setContentsMargins(20, 18, 20, 18);
  accept_button->setDefault(true);
  return accept_button;
}

bool execDialog(QDialog& dialog, const QString& title, QLayout* content, const QString& accept_label,
                const std::function<void()>& validate_input) {
  layoutDialog(dialog, title, content, accept_label, validate_input);
  return dialog.exec() == QDialog::Accepted;
}

}  // namespace gazewright::app
